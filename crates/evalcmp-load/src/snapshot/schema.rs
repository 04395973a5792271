//! The stored layout of snapshot versions 1 to 3.
//!
//! These types are separate from the model so that renaming a model field cannot change a stored
//! key. Each version only adds optional keys, which are marked, so one set of types reads all.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use compact_str::CompactString;
use evalcmp_model::{Digest, Sha256};
use serde::{Deserialize, Serialize};
use serde_with::{apply, skip_serializing_none};

use super::table_mapping::StoredTableMapping;

/// The version that is written.
pub(super) const LATEST_VERSION: u32 = 3;

/// Returns the version of the fingerprint recipes of a snapshot whose header states none.
pub(super) fn get_default_fingerprint_version(snapshot_version: u32) -> u32 {
    snapshot_version.min(2)
}

pub(super) type PartMap = BTreeMap<Cow<'static, str>, Digest>;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The one key that the first line has in every version.
#[derive(Deserialize)]
pub(super) struct VersionField {
    pub(super) evalcmp_snapshot: u32,
}

#[skip_serializing_none]
#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    pub(super) evalcmp_snapshot: u32,
    /// Version 2: the version of the fingerprint recipes, if it is not the default.
    pub(super) fingerprint_version: Option<u32>,
    /// The number of case lines, so that a truncated file is refused.
    #[serde(rename = "cases")]
    pub(super) case_count: usize,
    /// Version 3: the number of definition lines.
    #[serde(default, rename = "definitions")]
    pub(super) definition_count: usize,
    /// The digest of the producer's own files.
    #[serialize_always]
    pub(super) source: Option<Sha256>,
    pub(super) run: RunInfo,
    /// The groups that cases refer to by index. A sorted snapshot of version 3 has definition lines instead.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) groups: Vec<Group>,
    /// Before version 3: the specs that are the same in all the cases that have a check of that name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) checks: BTreeMap<CompactString, CheckSpec>,
}

#[skip_serializing_none]
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct RunInfo {
    pub(super) format: String,
    pub(super) id: Option<String>,
    pub(super) time: Option<String>,
    pub(super) commit: Option<String>,
    pub(super) settings: BTreeMap<String, String>,
    /// Version 2.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) setting_texts: BTreeMap<String, String>,
    pub(super) headline: Option<Headline>,
    #[serialize_always]
    pub(super) threshold: Option<f64>,
    pub(super) unfinished: Option<String>,
    pub(super) selector: Option<CaseFilterSyntax>,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) omits_crashes: bool,
    /// Version 2.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) unstable_tags: BTreeSet<String>,
    /// Version 2.
    pub(super) table: Option<StoredTableMapping>,
    /// Version 3: whether the cases omit the outputs, the usage and the order of their trials.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) omits_trials: bool,
    /// Version 3: the digest of the omitted trials.
    pub(super) trials_digest: Option<Digest>,
    /// Version 3: the digests of the rename rules that were applied.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) renames: Vec<Digest>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Headline {
    pub(super) name: String,
    pub(super) value: f64,
}

#[apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct Group {
    pub(super) task: String,
    pub(super) axes: Vec<Axis>,
    pub(super) always_shown: bool,
}

#[skip_serializing_none]
#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct Axis {
    pub(super) name: String,
    pub(super) value: String,
    pub(super) alias: Option<String>,
}

#[apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct CheckSpec {
    pub(super) owner: Option<CompactString>,
    pub(super) fingerprint: PartMap,
    /// Version 2.
    pub(super) parts: ScopedParts,
    pub(super) direction: Direction,
    pub(super) role: Role,
    pub(super) threshold: Option<f64>,
    /// Version 2.
    pub(super) v1_name: Option<String>,
    /// Version 2.
    pub(super) v1_role: Option<Role>,
    /// Version 2.
    pub(super) added_in_v2: bool,
}

/// The fingerprint parts that are not shared with version 1.
#[apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ScopedParts {
    pub(super) added: PartMap,
    /// Added parts whose content is unset. Most are, and a name is shorter than a digest.
    pub(super) unset: Vec<Cow<'static, str>>,
    pub(super) advisory: PartMap,
    pub(super) superseded: PartMap,
}

/// Version 3: a group or a check spec, which applies to the following cases until it is defined again.
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Definition {
    Group(Group),
    Check {
        name: CompactString,
        spec: CheckSpec,
    },
}

/// A line after the header. It has either `define` alone, or `case` and `checks`.
#[apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Line {
    /// Version 3.
    pub(super) define: Option<Box<Definition>>,
    pub(super) case: Option<String>,
    pub(super) group: usize,
    pub(super) checks: Option<Vec<Check>>,
    pub(super) lapses: Vec<Attempt>,
    /// Version 2.
    pub(super) tags: BTreeMap<CompactString, CompactString>,
    pub(super) fingerprint: PartMap,
    /// Version 2.
    pub(super) parts: ScopedParts,
    pub(super) check_set: Option<Digest>,
    pub(super) trials: Vec<Trial>,
    pub(super) hint: Option<String>,
    pub(super) text: Option<CaseText>,
    /// Version 2.
    pub(super) v1_name: Option<String>,
    /// Version 2.
    pub(super) v1_check_set: Option<Digest>,
}

#[apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct CaseText {
    pub(super) input: Vec<String>,
    pub(super) expected: Vec<String>,
    /// Version 2: the name and the text of each part of the question.
    pub(super) fields: Vec<(String, String)>,
}

#[skip_serializing_none]
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Check {
    pub(super) name: CompactString,
    #[serde(rename = "tries")]
    pub(super) attempts: Vec<Attempt>,
    /// Absent if a definition line or the header has it.
    pub(super) spec: Option<CheckSpec>,
}

/// An attempt or a lapse. It has `passed`, `score`, `label`, `skipped` or `error`.
#[apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Attempt {
    /// Absent if it equals the position in the list.
    #[serde(rename = "at")]
    pub(super) index: Option<u32>,
    pub(super) passed: Option<bool>,
    pub(super) score: Option<f64>,
    #[serde(rename = "by")]
    pub(super) verdict_source: VerdictSource,
    /// In version 2 it can also accompany a verdict or a score.
    pub(super) label: Option<String>,
    pub(super) skipped: bool,
    pub(super) error: bool,
    pub(super) grader: Option<String>,
    pub(super) value: Option<String>,
    pub(super) evidence: Option<String>,
}

#[apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Trial {
    /// Absent if it equals the position in the list.
    #[serde(rename = "at")]
    pub(super) index: Option<u32>,
    pub(super) cached: bool,
    #[serde(rename = "digest")]
    pub(super) output_digest: Option<Digest>,
    pub(super) usage: BTreeMap<Metric, f64>,
    pub(super) output: Option<String>,
    /// Version 2.
    pub(super) tool_calls: Vec<String>,
}

/// Declares the stored form of a model enum, with exhaustive conversions in both directions.
macro_rules! stored_enum {
    ($name:ident { $($(#[$attribute:meta])* $variant:ident $(($field:ident: $type:ty))? = $key:literal,)* } $(derive $($trait:ident),*)?) => {
        #[derive(PartialEq, Serialize, Deserialize $($(, $trait)*)?)]
        pub(super) enum $name {
            $($(#[$attribute])* #[serde(rename = $key)] $variant $(($type))?,)*
        }

        impl From<evalcmp_model::$name> for $name {
            fn from(value: evalcmp_model::$name) -> Self {
                match value {
                    $(evalcmp_model::$name::$variant $(($field))? => Self::$variant $(($field))?,)*
                }
            }
        }

        impl From<$name> for evalcmp_model::$name {
            fn from(value: $name) -> Self {
                match value {
                    $($name::$variant $(($field))? => Self::$variant $(($field))?,)*
                }
            }
        }
    };
}

stored_enum!(Direction {
    #[default]
    Higher = "higher",
    Lower = "lower",
    Unknown = "unknown",
} derive Default, Clone, Copy);

stored_enum!(Role {
    #[default]
    Gating = "gating",
    Advisory = "advisory",
    Summary = "summary",
} derive Default, Clone, Copy);

stored_enum!(VerdictSource {
    #[default]
    Tool = "tool",
    Value = "value",
    Threshold = "threshold",
} derive Default);

stored_enum!(Metric {
    Cost = "cost",
    Tokens = "tokens",
    Turns = "turns",
    ToolCalls = "tool_calls",
    Messages = "messages",
    ErrorRetries = "error_retries",
    Duration = "duration",
} derive Eq, PartialOrd, Ord);

stored_enum!(CaseFilterSyntax {
    List(flag: String) = "list",
    Regex(flag: String) = "regex",
    NumbersByTask(flag: String) = "numbers_by_task",
    Keywords(flag: String) = "keywords",
});
