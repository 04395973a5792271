//! Converts the library's errors into the exceptions of `evalcmp._errors`.

use evalcmp::{Error, SettingError, TableMapping};
use pyo3::{PyErr, import_exception};

import_exception!(evalcmp._errors, ArgumentError);
import_exception!(evalcmp._errors, CompareError);
import_exception!(evalcmp._errors, ConfigError);
import_exception!(evalcmp._errors, FileError);
import_exception!(evalcmp._errors, InternalError);
import_exception!(evalcmp._errors, LoadError);
import_exception!(evalcmp._errors, ReportError);
import_exception!(evalcmp._errors, SnapshotError);

pub(crate) fn convert_error(error: Error) -> PyErr {
    let mut message = error.to_string();
    match error {
        Error::Load(error) => {
            if let Some(mapping) = error.get_suggested_mapping() {
                message += " These arguments are guessed from the names and types of the columns: ";
                message += &format_arguments(mapping);
            }
            LoadError::new_err(message)
        }
        Error::StdinUsedTwice | Error::UnloadedColumn { .. } => ArgumentError::new_err(message),
        Error::File(_)
        | Error::Git(_)
        | Error::Output(_)
        | Error::HistoryPageConflict { .. }
        | Error::RankingPageConflict { .. } => FileError::new_err(message),
        Error::Report(_) => ReportError::new_err(message),
        Error::UnfinishedBaseline { .. }
        | Error::BaselineMostlyErrors { .. }
        | Error::MissingTiming => SnapshotError::new_err(message),
        Error::LeakMinCharsTooSmall { .. }
        | Error::ParsePolicyFile { .. }
        | Error::UnknownPolicyKey { .. }
        | Error::InvalidPolicySetting { .. }
        | Error::ParseGateFile { .. }
        | Error::GateFileSchemaVersion { .. } => ConfigError::new_err(message),
        _ => CompareError::new_err(message),
    }
}

pub(crate) fn convert_setting_error(error: SettingError) -> PyErr {
    match error {
        SettingError::UnknownName { .. } => ArgumentError::new_err(error.to_string()),
        _ => ConfigError::new_err(error.to_string()),
    }
}

/// Formats `mapping` as keyword arguments. A JSON string or list of strings is also a Python literal.
fn format_arguments(mapping: &TableMapping) -> String {
    let columns = mapping.list_columns();
    let mut arguments = Vec::new();
    for setting_columns in columns.chunk_by(|first, second| first.0 == second.0) {
        let value = match setting_columns {
            [(_, name)] => serde_json::Value::from(*name),
            _ => setting_columns.iter().map(|(_, name)| *name).collect(),
        };
        arguments.push(format!(
            "{}={value}",
            setting_columns[0].0.replace('-', "_")
        ));
    }
    arguments.join(", ")
}
