//! Recognizes absolute file paths, which differ between two checkouts of one project.

/// Returns the file name of `text`, if `text` is an absolute path to a file with an extension.
pub(crate) fn find_absolute_file_name(text: &str) -> Option<&str> {
    let has_drive =
        matches!(text.as_bytes(), [drive, b':', b'\\' | b'/', ..] if drive.is_ascii_alphabetic());
    if !(has_drive || text.starts_with('/') || text.starts_with("file://")) {
        return None;
    }
    // A command line, a template or a regular expression can start with a slash too.
    if text.contains(['\n', '{', '*', '|', ';', '$', '"'])
        || text.contains(" /")
        || text.contains(" -")
    {
        return None;
    }
    let (_, file_name) = text.rsplit_once(['/', '\\'])?;
    has_extension(file_name).then_some(file_name)
}

/// Whether `file_name` has a stem and an alphanumeric extension.
pub(crate) fn has_extension(file_name: &str) -> bool {
    file_name.rsplit_once('.').is_some_and(|(stem, extension)| {
        !stem.is_empty()
            && !extension.is_empty()
            && extension.bytes().all(|byte| byte.is_ascii_alphanumeric())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn absolute_path_gives_its_file_name() {
        for path in [
            "/ci/7/grader.txt",
            r"C:\My Project\grader.txt",
            "file:///ci/grader.txt",
        ] {
            assert_eq!(find_absolute_file_name(path), Some("grader.txt"), "{path}");
        }
    }

    #[test]
    fn other_text_has_no_file_name() {
        for text in [
            "strict/grader.txt",
            "/api/v1/users",
            "/bin/sh /ci/setup.sh",
            "/{answer}/a.txt",
        ] {
            assert_eq!(find_absolute_file_name(text), None, "{text}");
        }
    }
}
