//! The user's own command, from which the next steps of a report are built.

use std::path::Path;

/// The arguments of the comparison, so that a report can suggest commands that run as they are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CommandLine {
    /// The baseline and the current run, or one history.
    pub runs: Vec<String>,
    /// The flags and values that affect the comparison, one word each.
    pub flags: Vec<String>,
}

/// Placeholders, for a comparison that did not come from the command line.
impl Default for CommandLine {
    fn default() -> Self {
        Self {
            runs: vec![Self::BASELINE.to_owned(), Self::CURRENT.to_owned()],
            flags: Vec::new(),
        }
    }
}

impl CommandLine {
    /// The placeholder for a baseline that has no path, such as a pipe.
    pub const BASELINE: &str = "BASELINE";
    /// The placeholder for a current run that has no path.
    pub const CURRENT: &str = "CURRENT";

    /// Returns the command without absolute paths, for a report that leaves this machine. A path
    /// becomes relative to `working_directory` if it lies below it, and otherwise its file name.
    #[must_use]
    pub fn to_portable(&self, working_directory: &Path) -> Self {
        let convert_word = |word: &String| {
            let path = Path::new(word);
            if !path.is_absolute() {
                return word.clone();
            }
            let relative = path
                .strip_prefix(working_directory)
                .map_or_else(|_| path.file_name().unwrap_or_default(), Path::as_os_str);
            relative.to_string_lossy().into_owned()
        };
        Self {
            runs: self.runs.iter().map(convert_word).collect(),
            flags: self.flags.iter().map(convert_word).collect(),
        }
    }
}
