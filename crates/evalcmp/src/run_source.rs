//! A run as a caller supplies it: by path, or from memory.

use std::path::Path;
use std::sync::Arc;

use evalcmp_load::{Input, Loaded, Original, TextRetention};
use evalcmp_model::{Run, TableMapping};

use crate::Result;
use crate::config::Options;
use crate::result_columns::validate_result_columns;

/// Replaces the reason why a run is unfinished, which can quote an error message.
const UNFINISHED_WITHOUT_TEXT: &str = "the reason is omitted with the other text";

/// Where a run comes from. A report directory stores a run that has no path as a snapshot.
#[derive(Clone)]
#[non_exhaustive]
pub enum RunSource {
    /// A file, a directory or one run of a series.
    Path(Input),
    /// The content of a file, in any format that needs no other file.
    Bytes {
        /// The name of the run in reports and errors.
        name: String,
        /// The content.
        bytes: Arc<[u8]>,
    },
    /// A table, such as a data frame.
    #[cfg(feature = "table")]
    Table {
        /// The name of the run in reports and errors.
        name: String,
        /// The header.
        column_names: Vec<String>,
        /// The cells.
        rows: Arc<dyn evalcmp_load::TableRows>,
    },
    /// A run that was loaded earlier. Like a snapshot, it keeps the threshold that it was loaded with.
    Loaded(LoadedRun),
}

/// A run together with the redaction state that comparing it needs. Cloning it does not copy the run.
#[derive(Clone, Debug)]
pub struct LoadedRun(Arc<Loaded>);

impl LoadedRun {
    /// Returns the run.
    pub fn run(&self) -> &Run {
        &self.0.run
    }

    /// Returns this run under another name in reports.
    #[must_use]
    pub fn with_name(mut self, name: String) -> Self {
        Arc::make_mut(&mut self.0).run.info_mut().provenance.name = name;
        self
    }

    fn to_loaded(&self, retention: TextRetention) -> Loaded {
        let mut loaded = Loaded::clone(&self.0);
        // The files may have changed since they were loaded.
        loaded.originals.fill(Original::Gone);
        if retention == TextRetention::Nothing {
            remove_text(&mut loaded.run);
        }
        loaded
    }
}

impl RunSource {
    /// Returns the file or directory, unless the run is in memory.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Path(input) => Some(input.path()),
            _ => None,
        }
    }

    pub(crate) fn is_stdin(&self) -> bool {
        self.path().is_some_and(|path| path == "-")
    }

    /// Whether both are one path or one [`LoadedRun`].
    pub(crate) fn is_same_source(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Path(first), Self::Path(second)) => is_same_path(first, second),
            (Self::Loaded(first), Self::Loaded(second)) => Arc::ptr_eq(&first.0, &second.0),
            _ => false,
        }
    }

    /// Returns the table mapping that a snapshot or a loaded run records.
    pub(crate) fn read_table_mapping(&self) -> Option<TableMapping> {
        match self {
            Self::Path(input) => evalcmp_load::snapshot::read_table_mapping(input.path()),
            Self::Loaded(loaded) => loaded.run().info().table_mapping.as_deref().cloned(),
            _ => None,
        }
    }
}

impl Options {
    /// Returns these options with the unset parts of `table` taken from the first of `sources` that records a mapping.
    pub(crate) fn with_recorded_mapping<'a>(
        &self,
        sources: impl IntoIterator<Item = &'a RunSource>,
    ) -> Self {
        let mut options = self.clone();
        if !self.table.is_complete()
            && let Some(recorded) = sources.into_iter().find_map(RunSource::read_table_mapping)
        {
            options.table = options.table.with_defaults(recorded);
        }
        options
    }

    /// Loads and grades the run of `source`, which can then be used in several comparisons.
    pub fn load_source(&self, source: &RunSource) -> Result<LoadedRun> {
        self.policy.validate()?;
        let loaded = self.load_graded_source(source, self.text_retention)?;
        Ok(LoadedRun(Arc::new(loaded)))
    }

    pub(crate) fn load_graded_source(
        &self,
        source: &RunSource,
        retention: TextRetention,
    ) -> Result<Loaded> {
        let load_options = self.to_load_options(retention);
        let mut loaded = match source {
            RunSource::Path(input) => return self.load_graded(input, retention),
            RunSource::Bytes { name, bytes } => {
                evalcmp_load::load_bytes(name, Arc::clone(bytes), &load_options)?
            }
            #[cfg(feature = "table")]
            RunSource::Table {
                name,
                column_names,
                rows,
            } => evalcmp_load::load_table(name, column_names, Arc::clone(rows), &load_options)?,
            RunSource::Loaded(loaded) => {
                validate_result_columns(&self.table, &[loaded.run()])?;
                loaded.to_loaded(retention)
            }
        };
        self.policy.grade(&mut loaded.run);
        Ok(loaded)
    }
}

/// Returns the source of a file, a directory or `PATH@REF`.
pub(crate) fn to_path_source(input: impl Into<Input>) -> RunSource {
    RunSource::Path(input.into())
}

pub(crate) fn remove_text(run: &mut Run) {
    run.clear_text();
    if let Some(reason) = &mut run.info_mut().unfinished {
        UNFINISHED_WITHOUT_TEXT.clone_into(reason);
    }
}

/// Links are not resolved: a `latest.json` that still points at the baseline is a stale result, not one path.
pub(crate) fn is_same_path(baseline: &Input, current: &Input) -> bool {
    let to_absolute_path = |input: &Input| std::path::absolute(input.path()).ok();
    baseline.reference() == current.reference()
        && to_absolute_path(baseline) == to_absolute_path(current)
}
