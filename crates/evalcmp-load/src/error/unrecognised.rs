//! What a file is when it holds no results.

use evalcmp_model::text;

use super::table::UnknownTable;

/// The content of a file that no loader detects.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum UnrecognisedContent {
    /// Nothing but whitespace.
    #[error("the file is empty")]
    Empty,
    /// The pointer that Git LFS leaves in place of a file.
    #[error("this is a Git LFS pointer, not the file itself")]
    LfsPointer,
    /// An HTML page.
    #[error("this is an HTML page, not a result file")]
    Html,
    /// XML with this root element.
    #[error("this is XML with the root {}, not JUnit", text::quote_text(.0))]
    Xml(String),
    /// JSON with these top-level keys.
    #[error("this JSON is not the result file of a known tool ({})", describe_keys(.0))]
    Json(Vec<String>),
    /// A JSON dataset with these top-level keys.
    #[error("this looks like a dataset, with inputs but no results ({})", describe_keys(.0))]
    Dataset(Vec<String>),
    /// JSON records that may be results, but whose columns are not known.
    #[error("{0}")]
    Table(Box<UnknownTable>),
    /// The report of the JSON reporter of Jest or vitest.
    #[error("this is the JSON report of Jest or vitest")]
    TestRunnerJson,
    /// The JSON output of a comparison.
    #[error("this is the result of a comparison, not a run")]
    Comparison,
    /// An SQLite database.
    #[error("this is an SQLite database")]
    Sqlite,
    /// A zip archive.
    #[error("this is a zip archive")]
    Zip,
    /// Bytes that include NUL.
    #[error("this is binary data, or UTF-16 with no byte-order mark")]
    Binary,
    /// JSON below other text, such as a log line or a Markdown fence.
    #[error("other text precedes the JSON, which starts on line {line}")]
    TextBeforeJson {
        /// The line on which the JSON starts, from 1.
        line: usize,
    },
    /// YAML.
    #[error("this looks like YAML, not a result file")]
    Yaml,
    /// Delimited text.
    #[error("this looks like CSV")]
    Csv,
    /// Any other text.
    #[error("this is plain text, not a result file")]
    Text,
}

impl UnrecognisedContent {
    /// Whether it is well-formed JSON or XML, such as a coverage report. Other content under a
    /// result file's name may be a failed download.
    pub(crate) fn is_other_data(&self) -> bool {
        matches!(
            self,
            Self::Xml(_)
                | Self::Json(_)
                | Self::Dataset(_)
                | Self::Table(_)
                | Self::TestRunnerJson
                | Self::Comparison
        )
    }

    pub(super) fn format_help(&self, known_formats: &[&str]) -> String {
        let known_formats = known_formats.join(", ");
        let help = match self {
            Self::Empty => "Check that the step that writes it ran to completion.",
            Self::LfsPointer => "Run `git lfs pull`, or check out with LFS enabled.",
            Self::Html => {
                "If it was downloaded, check the URL and the login; if it is a tool's report, export JSON instead."
            }
            Self::Xml(_) => "Pass JUnit XML; promptfoo writes it with `-o results.junit.xml`.",
            Self::Json(_) => &format!(
                "Pass the results of a run, in one of these formats: {known_formats}. Each line of the evalcmp format needs a `case`."
            ),
            Self::Dataset(_) => "Run the evaluation and pass the file that it writes.",
            Self::TestRunnerJson => {
                "Use the JUnit reporter: `vitest run --reporter=junit --outputFile=results.xml`, or `jest --reporters=jest-junit`."
            }
            Self::Comparison => "Pass the files that were compared.",
            Self::Sqlite => "Export the run as JSON.",
            Self::Zip => "Reading Inspect logs requires the `inspect` feature.",
            Self::Binary => "Pass the result file, saved as UTF-8.",
            Self::Table(_) => UnknownTable::HELP,
            Self::Csv => "Reading it requires the `csv` feature.",
            Self::TextBeforeJson { .. } => {
                "Remove the text around the JSON, and write logs to another file."
            }
            Self::Yaml => "Export JSON instead; in promptfoo that is `-o results.json`.",
            Self::Text => {
                &format!("Pass the results of a run, in one of these formats: {known_formats}.")
            }
        };
        help.to_owned()
    }
}

fn describe_keys(keys: &[String]) -> String {
    if keys.is_empty() {
        "it has no keys".to_owned()
    } else {
        format!("its keys are {}", text::quote_list(keys))
    }
}
