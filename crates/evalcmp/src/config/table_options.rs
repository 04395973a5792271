//! The keys of `[table]`, which are also flags.

use conflate::Merge;
use evalcmp_model::TableMapping;
use serde::{Deserialize, Deserializer};

/// The table settings from one source, each of which may be unset.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Merge)]
#[cfg_attr(feature = "clap", derive(clap::Args), command(about = None, long_about = None))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[merge(strategy = conflate::option::overwrite_none)]
// Help texts end in `[default: …]`, which is not a link.
#[allow(rustdoc::broken_intra_doc_links)]
pub(super) struct TableOptions {
    /// The column that names the case; repeatable
    #[cfg_attr(
        feature = "clap",
        arg(long, help_heading = "Tables", value_name = "NAME")
    )]
    #[serde(deserialize_with = "deserialize_names")]
    case_column: Option<Vec<String>>,

    /// A column of verdicts or scores, in a table with one row for each attempt; repeatable
    #[cfg_attr(
        feature = "clap",
        arg(long, help_heading = "Tables", value_name = "NAME")
    )]
    #[serde(deserialize_with = "deserialize_names")]
    check_column: Option<Vec<String>>,

    /// The column that names the check, in a table with one row for each check
    #[cfg_attr(
        feature = "clap",
        arg(long, help_heading = "Tables", value_name = "NAME")
    )]
    metric_column: Option<String>,

    /// The column with the verdict or the score of that check
    #[cfg_attr(
        feature = "clap",
        arg(long, help_heading = "Tables", value_name = "NAME")
    )]
    value_column: Option<String>,

    /// The question, whose edits make a case modified; repeatable
    #[cfg_attr(
        feature = "clap",
        arg(long, help_heading = "Tables", value_name = "NAME")
    )]
    #[serde(deserialize_with = "deserialize_names")]
    input_column: Option<Vec<String>>,

    /// The expected answer, whose edits make a case modified; repeatable
    #[cfg_attr(
        feature = "clap",
        arg(long, help_heading = "Tables", value_name = "NAME")
    )]
    #[serde(deserialize_with = "deserialize_names")]
    expected_column: Option<Vec<String>>,

    /// The answer of the system under test
    #[cfg_attr(
        feature = "clap",
        arg(long, help_heading = "Tables", value_name = "NAME")
    )]
    output_column: Option<String>,

    /// The suite or task
    #[cfg_attr(
        feature = "clap",
        arg(long, help_heading = "Tables", value_name = "NAME")
    )]
    group_column: Option<String>,

    /// A column whose values are tags; repeatable
    #[cfg_attr(
        feature = "clap",
        arg(long, help_heading = "Tables", value_name = "NAME")
    )]
    #[serde(deserialize_with = "deserialize_names")]
    tag_column: Option<Vec<String>>,

    /// The column that tells the attempts of a case apart
    #[cfg_attr(
        feature = "clap",
        arg(long, help_heading = "Tables", value_name = "NAME")
    )]
    attempt_column: Option<String>,

    /// An error message, which overrides the results of its row
    #[cfg_attr(
        feature = "clap",
        arg(long, help_heading = "Tables", value_name = "NAME")
    )]
    error_column: Option<String>,

    /// The encoding of a table with no byte-order mark, such as windows-1252 [default: utf-8]
    #[cfg_attr(
        feature = "clap",
        arg(long, help_heading = "Tables", value_name = "NAME")
    )]
    encoding: Option<String>,
}

impl TableOptions {
    /// Discards the settings of the layout that `overrides` does not select.
    pub(super) fn discard_other_layout(&mut self, overrides: &Self) {
        if overrides.check_column.is_some() {
            self.metric_column = None;
            self.value_column = None;
        } else if overrides.metric_column.is_some() || overrides.value_column.is_some() {
            self.check_column = None;
        }
    }

    pub(super) fn into_mapping(self) -> TableMapping {
        TableMapping {
            case_columns: self.case_column.unwrap_or_default(),
            check_columns: self.check_column.unwrap_or_default(),
            metric_column: self.metric_column,
            value_column: self.value_column,
            input_columns: self.input_column.unwrap_or_default(),
            expected_columns: self.expected_column.unwrap_or_default(),
            output_column: self.output_column,
            group_column: self.group_column,
            tag_columns: self.tag_column.unwrap_or_default(),
            attempt_column: self.attempt_column,
            error_column: self.error_column,
            encoding: self.encoding,
        }
    }
}

fn deserialize_names<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<Vec<String>>, D::Error> {
    #[derive(Deserialize)]
    #[serde(
        untagged,
        expecting = "expected a column name or a list of column names"
    )]
    enum Names {
        One(String),
        Several(Vec<String>),
    }

    Ok(Option::deserialize(deserializer)?.map(|names| match names {
        Names::One(name) => vec![name],
        Names::Several(names) => names,
    }))
}
