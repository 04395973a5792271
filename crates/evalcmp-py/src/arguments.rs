//! The runs and the settings of a call, as `evalcmp._sources` and `evalcmp._settings` prepare them.

use std::path::PathBuf;
use std::sync::Arc;

use evalcmp::{ConfigSources, PartialOptions, RunSource};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::error::{ConfigError, convert_setting_error};
use crate::frame::{Column, FrameRows};
use crate::results::Run;
use crate::worker::Worker;

/// `evalcmp._sources.Source`.
#[derive(FromPyObject)]
pub(crate) enum Source {
    Loaded(Py<Run>),
    Content {
        name: String,
        content: PyBackedBytes,
    },
    Frame {
        name: String,
        row_count: usize,
        columns: Vec<Column>,
    },
    Path(PathBuf),
}

impl Source {
    /// Returns the path as it was given, with any `@REF`.
    pub(crate) fn to_path(&self) -> Option<PathBuf> {
        match self {
            Self::Path(path) => Some(path.clone()),
            _ => None,
        }
    }

    /// A frame can be read only by a task of `worker`.
    pub(crate) fn into_run_source(self, worker: &Worker) -> RunSource {
        match self {
            Self::Loaded(run) => RunSource::Loaded(run.get().loaded.clone()),
            Self::Content { name, content } => RunSource::Bytes {
                name,
                bytes: Arc::from(&content[..]),
            },
            Self::Frame {
                name,
                row_count,
                columns,
            } => RunSource::Table {
                name,
                column_names: columns.iter().map(|column| column.name.clone()).collect(),
                rows: Arc::new(FrameRows::new(columns, row_count, worker.create_handle())),
            },
            Self::Path(path) => RunSource::Path(path.into()),
        }
    }
}

pub(crate) fn convert_sources(sources: Vec<Source>, worker: &Worker) -> Vec<RunSource> {
    let convert_source = |source: Source| source.into_run_source(worker);
    sources.into_iter().map(convert_source).collect()
}

/// `evalcmp._settings.Config`.
#[derive(FromPyObject)]
pub(crate) struct Config {
    policy_path: Option<PathBuf>,
    settings_json: String,
}

impl Config {
    pub(crate) fn into_sources(self) -> PyResult<ConfigSources> {
        let settings = serde_json::from_str(&self.settings_json)
            .map_err(|error| ConfigError::new_err(format!("invalid settings: {error}")))?;
        let mut sources = ConfigSources::default();
        sources.policy_path = self.policy_path;
        sources.overrides =
            PartialOptions::from_named_settings(settings).map_err(convert_setting_error)?;
        Ok(sources)
    }
}
