//! The resolved settings of a comparison.

use std::path::PathBuf;
use std::sync::Arc;

use evalcmp_diff::{BasePolicy, Policy};
use evalcmp_load::{Format, LoadOptions, Progress, TextRetention};
use evalcmp_model::{Source, TableMapping};
use evalcmp_render::CommandLine;

/// A [`Policy`] together with the settings that concern files: what to read, and what to keep of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The rules by which runs are compared.
    pub policy: Policy,
    /// The name and digest of the policy file, if one was read.
    pub policy_source: Option<Source>,
    /// The commit that the policy was read from and the pending edits, if it came from a base revision.
    pub base_policy: Option<BasePolicy>,
    /// The format of the inputs. `None` detects it from their content.
    pub format: Option<Format>,
    /// The columns and the encoding of inputs that are tables.
    pub table: TableMapping,
    /// Earlier runs of the baseline system, for the noise-aware gate.
    pub pool: Vec<PathBuf>,
    /// The path of the case manifest.
    pub cases: Option<PathBuf>,
    /// The path of the split into tuning and held-out cases.
    pub held_out: Option<PathBuf>,
    /// Files and directories to scan for case text.
    pub harness: Vec<PathBuf>,
    /// The minimum length of the case text that the scan searches for. It must be at least 4.
    pub leak_min_chars: usize,
    /// Whether to count turns, tool calls, messages and retries.
    pub transcript_metrics: bool,
    /// Whether the diff lists unchanged checks too.
    pub list_unchanged: bool,
    /// How much text to keep. An HTML report shows questions and outputs only with [`TextRetention::Text`].
    pub text_retention: TextRetention,
    /// How a report directory stores each run.
    pub input_storage: InputStorage,
    /// The arguments that a report directory repeats in the commands that it suggests.
    pub command_line: CommandLine,
    /// Byte counters that another thread can poll while the runs load.
    pub progress: Option<Arc<Progress>>,
}

/// How a report directory stores each run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InputStorage {
    /// As a copy of its files, unless they contain a credential, came from a pipe, or text is not retained.
    Copy,
    /// As a snapshot with truncated and redacted text.
    Snapshot,
}

impl Default for Options {
    fn default() -> Self {
        Policy::default().into()
    }
}

impl From<Policy> for Options {
    fn from(policy: Policy) -> Self {
        Self {
            policy,
            policy_source: None,
            base_policy: None,
            format: None,
            table: TableMapping::default(),
            pool: Vec::new(),
            cases: None,
            held_out: None,
            harness: Vec::new(),
            leak_min_chars: 12,
            transcript_metrics: false,
            list_unchanged: false,
            text_retention: TextRetention::Evidence,
            input_storage: InputStorage::Copy,
            command_line: CommandLine::default(),
            progress: None,
        }
    }
}

impl Options {
    /// Retains questions and outputs too, unless `text_retention` is [`TextRetention::Nothing`].
    pub fn retain_full_text(&mut self) {
        if self.text_retention == TextRetention::Evidence {
            self.text_retention = TextRetention::Text;
        }
    }

    pub(crate) fn to_load_options(&self, retention: TextRetention) -> LoadOptions {
        let mut load_options = LoadOptions::default();
        load_options.format = self.format;
        load_options.table = self.table.clone();
        load_options.retention = retention;
        load_options.transcript_metrics = self.transcript_metrics;
        load_options.progress = self.progress.clone();
        load_options
    }
}
