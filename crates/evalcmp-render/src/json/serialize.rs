//! Writes JSON that is safe to print in a terminal or a CI log.

use std::io::{self, Write};

use serde::Serialize;

use crate::escape::CI_COMMAND_PREFIXES;

const MIN_CHUNK_BYTES: usize = 64 * 1024;
const DELETE: u8 = 0x7f;
/// The first UTF-8 byte of U+0080 to U+00BF. The second byte equals the code point.
const LATIN_1_LEAD_BYTE: u8 = 0xc2;

/// Writes `document` as indented, escaped JSON with a final line feed.
pub(super) fn write_document(document: &impl Serialize, output: impl Write) -> io::Result<()> {
    let mut writer = EscapingWriter {
        output,
        buffer: Vec::new(),
    };
    serde_json::to_writer_pretty(&mut writer, document)?;
    writeln!(writer)?;
    writer.flush()
}

/// Copies serialized JSON, and writes each control character and the first `#` of each CI command as a `\u`
/// escape. The JSON value does not change. `json` must consist of whole lines.
pub fn write_escaped(json: &[u8], mut output: impl Write) -> io::Result<()> {
    let mut copied_count = 0;
    for index in memchr::memchr3_iter(b'#', DELETE, LATIN_1_LEAD_BYTE, json) {
        let (code_point, byte_count) = match json[index..] {
            [b'#', b'#', ref rest @ ..] if starts_with_ci_command(rest) => (b'#', 1),
            [DELETE, ..] => (DELETE, 1),
            [LATIN_1_LEAD_BYTE, code_point @ 0x80..=0x9f, ..] => (code_point, 2),
            _ => continue,
        };
        output.write_all(&json[copied_count..index])?;
        write!(output, "\\u{code_point:04x}")?;
        copied_count = index + byte_count;
    }
    output.write_all(&json[copied_count..])
}

fn starts_with_ci_command(bytes: &[u8]) -> bool {
    CI_COMMAND_PREFIXES
        .iter()
        .any(|prefix| bytes.starts_with(prefix.as_bytes()))
}

/// Passes chunks of whole lines to [`write_escaped`].
struct EscapingWriter<W> {
    output: W,
    buffer: Vec<u8>,
}

impl<W: Write> Write for EscapingWriter<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes)?;
        Ok(bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.buffer.extend_from_slice(bytes);
        if self.buffer.len() >= MIN_CHUNK_BYTES && bytes.ends_with(b"\n") {
            self.flush()?;
        }
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        write_escaped(&self.buffer, &mut self.output)?;
        self.buffer.clear();
        self.output.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::string_output::write_to_string;

    #[test]
    fn escaping_keeps_the_value_across_chunks() {
        let text = "###[group] ##vso[x] ## \u{7f}\u{9b}\u{a9}";
        let document = vec![text; MIN_CHUNK_BYTES / 10];
        let json = write_to_string(|output| write_document(&document, output));
        let escaped_line = "  \"#\\u0023#[group] \\u0023#vso[x] ## \\u007f\\u009b\u{a9}\"";
        assert_eq!(json.matches(escaped_line).count(), document.len());
        assert_eq!(
            serde_json::from_str::<Vec<String>>(&json).unwrap(),
            document
        );
    }
}
