//! Searches every byte of a file for credentials, including the content of gzip, zip and Parquet containers.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

use super::unescape::append_unescaped;
use crate::credentials::secret_patterns::find_credentials;
use crate::limits::MAX_UNPACKED_BYTES;

const CHUNK_BYTES: usize = 1 << 18;
/// The context that a match needs on each side. Consecutive windows overlap by twice this.
const MARGIN_BYTES: usize = 2048;
const MAX_CONTAINER_DEPTH: usize = 4;

const GZIP_MAGIC: &[u8] = &[0x1f, 0x8b];
const ZIP_MAGIC: &[u8] = b"PK\x03\x04";
const PARQUET_MAGIC: &[u8] = b"PAR1";

/// Returns whether the file at `path` holds a credential. Fails if some of it cannot be decoded.
pub fn search_file(path: &Path) -> io::Result<bool> {
    FileSearch::new().search_file(&File::open(path)?, 0)
}

/// Returns whether `bytes`, the content of a text file, hold a credential.
pub fn search_bytes(bytes: &[u8]) -> io::Result<bool> {
    FileSearch::new().search_text(&mut &*bytes)
}

struct FileSearch {
    remaining_bytes: u64,
    /// Bytes that were read, but not yet unescaped. An archive's members reuse both buffers.
    pending: Vec<u8>,
    /// The unescaped text that is being searched.
    window: Vec<u8>,
}

impl FileSearch {
    fn new() -> Self {
        Self {
            remaining_bytes: MAX_UNPACKED_BYTES,
            pending: Vec::new(),
            window: Vec::new(),
        }
    }

    fn search_file(&mut self, mut file: &File, depth: usize) -> io::Result<bool> {
        // The raw bytes of a container include its file names and comments.
        file.rewind()?;
        if self.search_text(&mut file)? {
            return Ok(true);
        }
        file.rewind()?;
        let mut reader = BufReader::new(file);
        let head = reader.fill_buf()?;
        if head.starts_with(GZIP_MAGIC) {
            return self.search_member(&mut MultiGzDecoder::new(reader), depth);
        }
        if head.starts_with(ZIP_MAGIC) {
            return self.search_zip(reader, depth);
        }
        #[cfg(feature = "parquet")]
        if head.starts_with(PARQUET_MAGIC) {
            return self.search_parquet(file);
        }
        Ok(false)
    }

    /// Searches the decompressed content of a container, which may itself be a container.
    fn search_member(&mut self, member: &mut dyn Read, depth: usize) -> io::Result<bool> {
        let mut head = Vec::new();
        member.take(ZIP_MAGIC.len() as u64).read_to_end(&mut head)?;
        let mut content = head.as_slice().chain(member);
        if !head.starts_with(GZIP_MAGIC) && head != ZIP_MAGIC && head != PARQUET_MAGIC {
            return self.search_text(&mut content);
        }
        if depth >= MAX_CONTAINER_DEPTH {
            return Err(io::Error::other("its archives are nested too deeply"));
        }
        let mut file = tempfile::tempfile()?;
        io::copy(&mut content.take(self.remaining_bytes + 1), &mut file)?;
        self.search_file(&file, depth + 1)
    }

    /// Searches each listed member, and each superseded member that remains between them.
    #[cfg(any(feature = "inspect", feature = "xlsx"))]
    fn search_zip(&mut self, reader: BufReader<&File>, depth: usize) -> io::Result<bool> {
        /// A shorter gap is a data descriptor, and cannot hold a member.
        const LOCAL_HEADER_BYTES: u64 = 30;

        let mut archive = zip::ZipArchive::new(reader)?;
        let directory_start = archive.central_directory_start();
        let mut listed_ranges = Vec::with_capacity(archive.len() + 1);
        listed_ranges.push(directory_start..directory_start);
        for index in 0..archive.len() {
            let mut member = archive.by_index(index)?;
            let data_start = member.data_start().unwrap_or(member.header_start());
            listed_ranges.push(member.header_start()..data_start + member.compressed_size());
            if self.search_member(&mut member, depth)? {
                return Ok(true);
            }
        }
        listed_ranges.sort_unstable_by_key(|range| range.start);
        let mut reader = archive.into_inner();
        let mut position = 0;
        for range in listed_ranges {
            while position + LOCAL_HEADER_BYTES <= range.start {
                reader.seek(io::SeekFrom::Start(position))?;
                let Some(mut member) = zip::read::read_zipfile_from_stream(&mut reader)? else {
                    return Err(io::Error::other("it has data outside its members"));
                };
                if self.search_member(&mut member, depth)? {
                    return Ok(true);
                }
                drop(member);
                position = reader.stream_position()?;
            }
            position = range.end;
        }
        Ok(false)
    }

    #[cfg(not(any(feature = "inspect", feature = "xlsx")))]
    fn search_zip(&mut self, _reader: BufReader<&File>, _depth: usize) -> io::Result<bool> {
        Err(io::Error::other("this build cannot read zip archives"))
    }

    /// Searches each string of every column, on a line of its own.
    #[cfg(feature = "parquet")]
    fn search_parquet(&mut self, file: &File) -> io::Result<bool> {
        use parquet::column::reader::ColumnReader;
        use parquet::file::reader::{FileReader, SerializedFileReader};

        const BATCH_ROWS: usize = 256;

        let reader = SerializedFileReader::new(file.try_clone()?)?;
        for group_index in 0..reader.num_row_groups() {
            let row_group = reader.get_row_group(group_index)?;
            for column_index in 0..row_group.num_columns() {
                let ColumnReader::ByteArrayColumnReader(mut column) =
                    row_group.get_column_reader(column_index)?
                else {
                    continue;
                };
                let mut values = Vec::new();
                while column
                    .read_records(
                        BATCH_ROWS,
                        Some(&mut Vec::new()),
                        Some(&mut Vec::new()),
                        &mut values,
                    )?
                    .0
                    > 0
                {
                    values.dedup();
                    let texts = Vec::from_iter(values.iter().map(|value| value.data()));
                    if self.search_text(&mut texts.join(&b'\n').as_slice())? {
                        return Ok(true);
                    }
                    values.clear();
                }
            }
        }
        Ok(false)
    }

    /// Searches UTF-8 or UTF-16 text in overlapping windows.
    fn search_text(&mut self, source: &mut dyn Read) -> io::Result<bool> {
        let mut text = DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(true)
            .build(source);
        self.pending.clear();
        self.window.clear();
        let mut is_xml = None;
        let mut searched_length = 0;
        loop {
            let mut chunk = text.by_ref().take(CHUNK_BYTES as u64);
            let read_count = chunk.read_to_end(&mut self.pending)?;
            self.remaining_bytes = self
                .remaining_bytes
                .checked_sub(read_count as u64)
                .ok_or_else(|| io::Error::other("its content exceeds the size limit"))?;
            let is_last = read_count < CHUNK_BYTES;
            let is_xml = *is_xml.get_or_insert(self.pending.trim_ascii_start().starts_with(b"<"));
            let consumed_count = append_unescaped(&self.pending, is_xml, is_last, &mut self.window);
            self.pending.drain(..consumed_count);

            let margin = if is_last { 0 } else { MARGIN_BYTES };
            let new_offsets = searched_length..self.window.len() - margin;
            let credentials = find_credentials(&self.window);
            let mut starts = credentials.iter().map(|credential| credential.range.start);
            if starts.any(|start| new_offsets.contains(&start)) {
                return Ok(true);
            }
            if is_last {
                return Ok(false);
            }
            self.window.drain(..new_offsets.end - MARGIN_BYTES);
            searched_length = MARGIN_BYTES;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use flate2::Compression;
    use flate2::write::GzEncoder;

    use super::*;

    const SECRET: &str = concat!("sk-", "Zq7Lm2Xc9Vb4Nd8Kf3Hs6Wt1");

    fn search_content(content: &[u8]) -> bool {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(content).unwrap();
        search_file(file.path()).unwrap()
    }

    fn compress(content: &[u8]) -> Vec<u8> {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
        encoder.write_all(content).unwrap();
        encoder.finish().unwrap()
    }

    #[test]
    fn escapes_and_encodings_do_not_hide_a_credential() {
        for text in [
            SECRET.replace("sk-", r#"{"log": "s\u006b\u002d"#),
            SECRET.replace("sk-", "<system-out>s&#107;&#x2d;"),
            r#"{"log": "{\\\"api_key\\\": \\\"abc123xyz\\\"}"}"#.to_owned(),
            "<a b='{&quot;password&quot;: &quot;abc123xyz&quot;}'/>".to_owned(),
            r#"{"url": "redis:\/\/:abc123xyz@cache"}"#.to_owned(),
        ] {
            assert!(search_content(text.as_bytes()), "{text}");
            assert!(
                search_content(&compress(&compress(text.as_bytes()))),
                "{text}"
            );
            let code_units = "\u{feff}".encode_utf16().chain(text.encode_utf16());
            let utf16: Vec<u8> = code_units.flat_map(u16::to_le_bytes).collect();
            assert!(search_content(&utf16), "{text}");
        }
    }

    #[test]
    fn chunk_boundary_neither_hides_nor_creates_a_match() {
        let escaped_secret = SECRET.replace('-', r"\u002d");
        let ordinary_word = format!("ta{SECRET}");
        for boundary in [
            CHUNK_BYTES - 2 * MARGIN_BYTES,
            CHUNK_BYTES - MARGIN_BYTES,
            CHUNK_BYTES,
        ] {
            for shift in [0, 1, 2, 3, 5, 20] {
                let search_padded = |text: &str| {
                    let padded = [&" ".repeat(boundary - shift), text, &" ".repeat(9000)].concat();
                    search_bytes(padded.as_bytes()).unwrap()
                };
                assert!(search_padded(&escaped_secret), "{boundary} - {shift}");
                assert!(!search_padded(&ordinary_word), "{boundary} - {shift}");
            }
        }
    }

    #[cfg(feature = "inspect")]
    #[test]
    fn zip_members_are_searched_even_if_superseded() {
        let create_archive = |first_content: &str| {
            let mut writer = zip::ZipWriter::new(io::Cursor::new(Vec::new()));
            for (name, content) in [("first.json", first_content), ("later.json", "{}")] {
                let options = zip::write::SimpleFileOptions::default();
                writer.start_file(name, options).unwrap();
                writer.write_all(content.repeat(9).as_bytes()).unwrap();
            }
            writer.finish().unwrap().into_inner()
        };
        for (content, expected) in [(SECRET, true), ("ordinary text", false)] {
            let mut archive = create_archive(content);
            assert_eq!(search_content(&archive), expected);
            assert_eq!(search_content(&compress(&archive)), expected);
            for offset in Vec::from_iter(memchr::memmem::find_iter(&archive, b"first")) {
                archive[offset..offset + 5].copy_from_slice(b"later");
            }
            assert_eq!(search_content(&archive), expected);
        }
    }
}
