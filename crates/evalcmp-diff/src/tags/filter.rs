//! Conditions on the tags of a case.

use std::fmt;

use evalcmp_model::{Case, Tag};

use crate::error::CompareError;

/// Conditions of the form `KEY=VALUE` and `KEY!=VALUE`.
///
/// A case matches if it has one of the `=` values of every key that has any, and none of the `!=` values.
///
/// ```
/// let filter = evalcmp_diff::TagFilter::parse(&["topic=refunds", "topic=warranty", "flaky!=true"])?;
/// assert!(filter.matches(|key| (key == "topic").then_some("warranty")));
/// assert!(!filter.matches(|_| None));
/// # Ok::<(), evalcmp_diff::CompareError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TagFilter {
    /// Sorted by key.
    conditions: Vec<TagCondition>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct TagCondition {
    tag: Tag,
    is_negated: bool,
}

impl TagFilter {
    /// Parses one condition from each of `texts`. Spaces around the key and the value are ignored.
    pub fn parse(texts: &[impl AsRef<str>]) -> Result<Self, CompareError> {
        let mut conditions = Vec::new();
        for text in texts {
            conditions.push(TagCondition::parse(text.as_ref())?);
        }
        conditions.sort();
        conditions.dedup();
        Ok(Self { conditions })
    }

    /// Whether there is no condition, so that every case matches.
    pub fn is_empty(&self) -> bool {
        self.conditions.is_empty()
    }

    /// Whether a case matches, given a function that returns its value for a key.
    pub fn matches<'a>(&self, find_value: impl Fn(&str) -> Option<&'a str>) -> bool {
        for conditions in self.conditions.chunk_by(|a, b| a.tag.key() == b.tag.key()) {
            let value = find_value(conditions[0].tag.key());
            let is_match = match conditions
                .iter()
                .find(|condition| Some(condition.tag.value()) == value)
            {
                Some(condition) => !condition.is_negated,
                None => conditions.iter().all(|condition| condition.is_negated),
            };
            if !is_match {
                return false;
            }
        }
        true
    }

    /// Whether the tags that `case` records match.
    pub fn matches_case(&self, case: &Case) -> bool {
        self.matches(|key| find_tag_value(case.tags(), key))
    }

    /// Iterates over the tag of each condition, negated or not.
    pub(crate) fn iter_tags(&self) -> impl Iterator<Item = &Tag> {
        self.conditions.iter().map(|condition| &condition.tag)
    }
}

impl fmt::Display for TagFilter {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        for (index, TagCondition { tag, is_negated }) in self.conditions.iter().enumerate() {
            let separator = if index == 0 { "" } else { ", " };
            let operator = if *is_negated { "!=" } else { "=" };
            write!(
                formatter,
                "{separator}{}{operator}{}",
                tag.key(),
                tag.value()
            )?;
        }
        Ok(())
    }
}

impl TagCondition {
    fn parse(text: &str) -> Result<Self, CompareError> {
        let (key, value) = text.split_once('=').unwrap_or_default();
        let is_negated = key.ends_with('!');
        let tag = Tag::new(key.trim_suffix('!').trim(), value.trim());
        if tag.key().is_empty() || tag.value().is_empty() {
            return Err(CompareError::InvalidSetting {
                setting: "where",
                value: format!("{text:?}"),
                expected: "KEY=VALUE or KEY!=VALUE",
            });
        }
        Ok(Self { tag, is_negated })
    }
}

/// Returns the value of the first of `tags` that has `key`.
pub(crate) fn find_tag_value<'a>(
    tags: impl IntoIterator<Item = &'a Tag>,
    key: &str,
) -> Option<&'a str> {
    tags.into_iter()
        .find(|tag| tag.key() == key)
        .map(Tag::value)
}
