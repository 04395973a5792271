//! The result of loading a run.

use evalcmp_model::Run;

use crate::io::Original;
use crate::redact::Redaction;

/// A run, with what is needed to store a copy of its input.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// The run.
    pub run: Run,
    /// Where the bytes of each of the run's sources can be read again, in the order of the sources.
    pub originals: Vec<Original>,
    /// Whether the sources are the files of a directory. If not, the first is the one that was given.
    pub is_directory: bool,
    /// Whether a copy loads identically only under the same file names.
    pub depends_on_file_names: bool,
    /// Whether a credential was found in the input.
    pub holds_credential: bool,
    /// What redaction did to its names and labels.
    pub redaction: Redaction,
}
