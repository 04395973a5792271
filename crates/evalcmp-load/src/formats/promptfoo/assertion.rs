//! An assertion as a test declares it.

use std::borrow::Cow;

use evalcmp_model::Digest;
use serde_json::Value;

use super::file_paths::get_file_path;
use super::fingerprint::{Versioned, combine_digests};
use super::settings::normalize_provider;
use crate::canonical;
use crate::redact::TextSanitizer;
use crate::syntax::json;

const SET_TYPE: &str = "assert-set";
const SCRIPT_TYPES: [&str; 3] = ["javascript", "python", "ruby"];
const SCRIPT_EXTENSIONS: [&str; 6] = [".js", ".cjs", ".mjs", ".ts", ".py", ".rb"];

/// Substrings of the types that call the test's grader model.
const MODEL_GRADED_TYPES: [&str; 12] = [
    "rubric",
    "model-graded",
    "factuality",
    "g-eval",
    "relevance",
    "context-",
    "select-best",
    "similar",
    "classifier",
    "moderation",
    "goal-success",
    "promptfoo:redteam",
];

/// Fields that are left out of an assertion's own digest. `metric` is only the user's label, and
/// the members in `assert` are hashed separately.
const UNHASHED_FIELDS: [&str; 2] = ["metric", "assert"];

/// One element of a test's `assert` list, or of an assert-set.
#[derive(Clone, Copy)]
pub(super) struct Assertion<'a> {
    fields: &'a Value,
    pub(super) type_name: &'a str,
    /// The `assert` list of an assert-set.
    members: &'a Value,
}

impl<'a> Assertion<'a> {
    /// Iterates over the assertions in `list`.
    pub(super) fn list_from(list: &'a Value) -> impl Iterator<Item = Self> + Clone {
        json::as_items(list).iter().map(|fields| Self {
            fields,
            type_name: fields["type"].as_str().unwrap_or_default(),
            members: &fields["assert"],
        })
    }

    pub(super) fn value(self) -> &'a Value {
        &self.fields["value"]
    }

    /// Its own grader, which replaces that of the test.
    pub(super) fn provider(self) -> &'a Value {
        &self.fields["provider"]
    }

    pub(super) fn threshold(self) -> Option<f64> {
        self.fields["threshold"].as_f64()
    }

    /// Iterates over the members of an assert-set.
    pub(super) fn list_members(self) -> impl Iterator<Item = Self> + Clone {
        Self::list_from(self.members)
    }

    /// Returns whether `predicate` holds for this assertion or for one of its members.
    pub(super) fn matches_any(self, predicate: fn(Self) -> bool) -> bool {
        predicate(self)
            || self
                .list_members()
                .any(|member| member.matches_any(predicate))
    }

    /// Returns the name of its check: the `metric`, or else the type and the value.
    pub(super) fn build_name(self, sanitizer: &mut TextSanitizer) -> Cow<'a, str> {
        if let Some(metric) = self.fields["metric"].as_str()
            && !metric.is_empty()
        {
            return metric.into();
        }
        if self.value().is_null() {
            return self.type_name.into();
        }
        let value = sanitizer.sanitize_name(&json::to_plain_text(self.value()));
        [self.type_name, ": ", &value].concat().into()
    }

    /// Hashes the assertion and its members. Version 2 omits the connection settings of a grader.
    pub(super) fn digest_definition(self) -> Versioned<Digest> {
        let v1_digest = canonical::digest_config_without(self.fields, &UNHASHED_FIELDS);
        let mut own_digest = Versioned::from_shared(v1_digest);
        if self.provider().is_object() {
            let mut fields = self.fields.clone();
            fields["provider"] = normalize_provider(self.provider());
            own_digest.v2 = canonical::digest_config_without(&fields, &UNHASHED_FIELDS);
        }
        if self.list_members().next().is_none() {
            return own_digest;
        }
        let mut digests = vec![own_digest];
        digests.extend(self.list_members().map(Self::digest_definition));
        combine_digests(digests.into_iter(), Digest::from_sequence)
    }

    /// Collects the text that a correct answer is expected to contain.
    pub(super) fn collect_expected_texts(self) -> Vec<Cow<'a, str>> {
        if self.type_name.starts_with("not-") || self.runs_code() {
            return Vec::new();
        }
        let values = json::as_items(self.value())
            .iter()
            .filter_map(Value::as_str);
        let member_texts = self.list_members().flat_map(Self::collect_expected_texts);
        values.map(Cow::Borrowed).chain(member_texts).collect()
    }

    pub(super) fn is_set(self) -> bool {
        self.type_name == SET_TYPE
    }

    pub(super) fn is_model_graded(self) -> bool {
        let is_text_match =
            self.type_name.ends_with("contains") || self.type_name.ends_with("equals");
        !is_text_match
            && MODEL_GRADED_TYPES
                .iter()
                .any(|part| self.type_name.contains(part))
    }

    pub(super) fn is_factuality(self) -> bool {
        self.type_name.ends_with("factuality")
    }

    pub(super) fn is_redteam(self) -> bool {
        self.type_name.starts_with("promptfoo:redteam")
    }

    /// Whether it compares the columns of a test, and so is graded after all other assertions.
    pub(super) fn is_comparison(self) -> bool {
        self.type_name == "max-score" || self.type_name.starts_with("select-")
    }

    /// Whether its failure means that an attack was blocked, which makes the test pass.
    pub(super) fn is_redteam_guardrail(self) -> bool {
        self.type_name == "guardrails" && self.fields["config"]["purpose"] == "redteam"
    }

    /// Whether promptfoo inverts its verdict but not its score.
    pub(super) fn is_negated_script(self) -> bool {
        self.type_name
            .strip_prefix("not-")
            .is_some_and(|name| SCRIPT_TYPES.contains(&name))
    }

    /// Whether promptfoo lets it pass whatever its score is.
    pub(super) fn has_zero_weight(self) -> bool {
        self.fields["weight"].as_f64() == Some(0.0)
    }

    /// Whether its value names a file that holds the expected value.
    pub(super) fn reads_data_file(self) -> bool {
        get_file_path(self.value()).is_some() && !self.runs_code()
    }

    /// Whether it runs a script that may read the metadata of the test.
    pub(super) fn may_read_metadata(self) -> bool {
        let source = self.value().as_str().unwrap_or_default();
        let is_inline_script = SCRIPT_TYPES.contains(&self.type_name.trim_start_matches("not-"));
        self.names_script_file() || (is_inline_script && source.contains("metadata"))
    }

    fn runs_code(self) -> bool {
        let base_type = self.type_name.trim_start_matches("not-");
        base_type == "webhook" || SCRIPT_TYPES.contains(&base_type) || self.names_script_file()
    }

    /// Whether its value is `file://script.js` or `file://script.js:function`, in any language.
    fn names_script_file(self) -> bool {
        let Some(reference) = get_file_path(self.value()) else {
            return false;
        };
        let has_extension = |path: &str| {
            SCRIPT_EXTENSIONS
                .iter()
                .any(|suffix| path.ends_with(suffix))
        };
        reference.split(':').any(has_extension)
    }
}
