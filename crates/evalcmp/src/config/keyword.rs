//! Settings whose value is one of a fixed set of words.
//!
//! Policy files store these words, so they are listed here and not derived from the names of enum variants.

use evalcmp_diff::{CostMetric, EditScope, Gate, Kind};
use evalcmp_load::Format;
use evalcmp_model::Direction;
use serde::{Deserialize, Deserializer, de};

use super::options::InputStorage;
use crate::suggestion::format_suggestion;

/// A value that is parsed from one of the words of [`KeywordSet::list_keywords`], by serde and by clap.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Keyword<T>(pub(super) T);

pub(super) trait KeywordSet: Sized {
    /// Returns each accepted word with its value.
    fn list_keywords() -> Vec<(&'static str, Self)>;
}

impl<T: KeywordSet> Keyword<T> {
    pub(super) fn into_inner(self) -> T {
        self.0
    }

    fn list_words() -> Vec<&'static str> {
        let keywords = T::list_keywords();
        keywords.into_iter().map(|(word, _)| word).collect()
    }

    fn parse_word(input: &str) -> Result<Self, String> {
        for (word, value) in T::list_keywords() {
            if word == input {
                return Ok(Self(value));
            }
        }
        let suggestion = format_suggestion(input, &Self::list_words());
        Err(format!("unknown value `{input}`. {suggestion}"))
    }
}

impl<'de, T: KeywordSet> Deserialize<'de> for Keyword<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let word = String::deserialize(deserializer)?;
        Self::parse_word(&word).map_err(de::Error::custom)
    }
}

#[cfg(feature = "clap")]
impl<T: KeywordSet + Clone + Send + Sync + 'static> clap::builder::ValueParserFactory
    for Keyword<T>
{
    type Parser = clap::builder::ValueParser;

    fn value_parser() -> Self::Parser {
        use clap::builder::{PossibleValuesParser, TypedValueParser};

        PossibleValuesParser::new(Self::list_words())
            .try_map(|word| Self::parse_word(&word))
            .into()
    }
}

/// `None` selects format detection.
impl KeywordSet for Option<Format> {
    fn list_keywords() -> Vec<(&'static str, Self)> {
        let mut keywords = vec![("auto", None)];
        for format in Format::list_all() {
            keywords.push((format.name(), Some(format)));
        }
        keywords
    }
}

impl KeywordSet for Gate {
    fn list_keywords() -> Vec<(&'static str, Self)> {
        vec![("strict", Self::Strict), ("noise-aware", Self::NoiseAware)]
    }
}

impl KeywordSet for EditScope {
    fn list_keywords() -> Vec<(&'static str, Self)> {
        vec![("case", Self::Case), ("grader", Self::Grader)]
    }
}

impl KeywordSet for CostMetric {
    fn list_keywords() -> Vec<(&'static str, Self)> {
        vec![
            ("auto", Self::Auto),
            ("cost", Self::Cost),
            ("tokens", Self::Tokens),
            ("duration", Self::Duration),
            ("turns", Self::Turns),
            ("tool_calls", Self::ToolCalls),
        ]
    }
}

impl KeywordSet for InputStorage {
    fn list_keywords() -> Vec<(&'static str, Self)> {
        vec![("copy", Self::Copy), ("snapshot", Self::Snapshot)]
    }
}

impl KeywordSet for Direction {
    fn list_keywords() -> Vec<(&'static str, Self)> {
        vec![
            ("higher", Self::Higher),
            ("lower", Self::Lower),
            ("unknown", Self::Unknown),
        ]
    }
}

/// [`Kind::name`] is the stored name of a kind in every format.
impl KeywordSet for Kind {
    fn list_keywords() -> Vec<(&'static str, Self)> {
        Self::ALL.iter().map(|kind| (kind.name(), *kind)).collect()
    }
}

impl serde::Serialize for Keyword<Kind> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.0.name())
    }
}
