//! The command that is suggested for a table whose columns are not known.

use std::ffi::OsString;

use evalcmp::TableMapping;

/// Returns the command line `args` with the flags of `mapping` that it lacks, quoted for a POSIX shell.
pub(crate) fn format_command(args: &[OsString], mapping: &TableMapping) -> String {
    let mut words = vec!["evalcmp".to_owned()];
    words.extend(
        args.iter()
            .skip(1)
            .map(|arg| arg.to_string_lossy().into_owned()),
    );
    let mut flags = Vec::new();
    for (setting, column) in mapping.list_columns() {
        let flag = format!("--{setting}");
        if words
            .iter()
            .any(|word| word.split('=').next() == Some(&flag))
        {
            continue;
        }
        if column.starts_with('-') {
            flags.push(format!("{flag}={column}"));
        } else {
            flags.extend([flag, column.to_owned()]);
        }
    }
    let flags_end = words
        .iter()
        .position(|word| word == "--")
        .unwrap_or(words.len());
    words.splice(flags_end..flags_end, flags);
    // Quoting fails only for a NUL, which no argument can hold.
    let quoter = shlex::Quoter::new().allow_nul(true);
    quoter
        .join(words.iter().map(String::as_str))
        .unwrap_or_default()
}
