//! The error of the load crate: a cause with its path and location.

use std::fmt;
use std::path::{Path, PathBuf};

use evalcmp_model::TableMapping;

use super::cause::LoadErrorCause;
use super::location::Location;
use super::table::TableError;
use super::unrecognised::UnrecognisedContent;

pub(crate) type Result<T, E = LoadError> = std::result::Result<T, E>;

/// An input that could not be loaded. Its message gives the path, the location, the cause and help text.
#[derive(Clone, Debug)]
pub struct LoadError(Box<ErrorDetail>);

#[derive(Clone, Debug)]
struct ErrorDetail {
    cause: LoadErrorCause,
    path: Option<PathBuf>,
    location: Option<Location>,
    /// Replaces the help text of `cause`.
    help: Option<String>,
}

impl LoadError {
    /// The condition under which the input was refused.
    pub fn cause(&self) -> &LoadErrorCause {
        &self.0.cause
    }

    /// The file or directory, as it was given.
    pub fn path(&self) -> Option<&Path> {
        self.0.path.as_deref()
    }

    /// The position in the file.
    pub fn location(&self) -> Option<&Location> {
        self.0.location.as_ref()
    }

    /// Returns the mapping that is guessed for a table whose columns are not known.
    pub fn get_suggested_mapping(&self) -> Option<&TableMapping> {
        match self.cause() {
            LoadErrorCause::Table(TableError::UnknownColumns(table))
            | LoadErrorCause::Unrecognised {
                content: UnrecognisedContent::Table(table),
                ..
            } => table.suggested_mapping.as_ref(),
            _ => None,
        }
    }

    /// Sets the path, unless a more specific one is already set.
    pub(crate) fn with_path(mut self, path: impl Into<PathBuf>) -> Self {
        self.0.path.get_or_insert_with(|| path.into());
        self
    }

    /// Sets the line and the column, unless a more specific position is already set.
    pub(crate) fn with_position(mut self, line: usize, column: Option<usize>) -> Self {
        let location = self.0.location.get_or_insert_default();
        if location.line.is_none() {
            location.line = Some(line);
            location.column = column;
        }
        self
    }

    /// Sets the row of a table.
    pub(crate) fn with_row(mut self, row: usize) -> Self {
        self.0.location.get_or_insert_default().row = Some(row);
        self
    }

    /// Sets the archive member.
    pub(crate) fn with_member(mut self, name: &str) -> Self {
        self.0.location.get_or_insert_default().member = Some(name.to_owned());
        self
    }

    /// Overrides the default help text of the cause.
    pub(crate) fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }
}

impl<C: Into<LoadErrorCause>> From<C> for LoadError {
    fn from(cause: C) -> Self {
        Self(Box::new(ErrorDetail {
            cause: cause.into(),
            path: None,
            location: None,
            help: None,
        }))
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.path(), self.location()) {
            (Some(path), Some(location)) => write!(formatter, "{}, {location}: ", path.display())?,
            (Some(path), None) => write!(formatter, "{}: ", path.display())?,
            (None, Some(location)) => write!(formatter, "{location}: ")?,
            (None, None) => {}
        }
        let cause = self.cause();
        let help = self.0.help.clone().unwrap_or_else(|| cause.format_help());
        write!(formatter, "{cause}. {help}")
    }
}

impl std::error::Error for LoadError {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.cause().source()
    }
}
