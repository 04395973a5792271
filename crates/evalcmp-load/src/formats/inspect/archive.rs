//! The `.eval` zip container. Members are decompressed in memory and never written to disk.

use std::fs::File;
use std::io::Read;

use zip::ZipArchive;

use super::member_reader::{MemberReader, convert_zip_error};
use super::schema::Header;
use super::seek_buffer::SeekBuffer;
use crate::error::{Limit, LoadError, LoadErrorCause, Result};
use crate::io::InputFile;
use crate::limits;
use crate::options::LoadOptions;
use crate::pipeline::Member;
use crate::redact::SecretSet;
use crate::syntax::json::JsonReader;

const HEADER_MEMBER: &str = "header.json";
/// Holds `eval` and `plan` until the run ends and `HEADER_MEMBER` is written.
const JOURNAL_MEMBER: &str = "_journal/start.json";

/// Lists a name that was written twice only once, with the later content.
type Zip = ZipArchive<SeekBuffer<File>>;

/// An open `.eval` file.
pub(super) struct LogArchive {
    zip: Zip,
    header_entry: Entry,
    sample_entries: Vec<Entry>,
}

impl LogArchive {
    /// Reads the central directory of `input`, and fails unless it has the layout of a log.
    pub(super) fn open(input: &InputFile) -> Result<Self> {
        let zip = Zip::new(SeekBuffer::new(input.open_bytes()?)).map_err(convert_zip_error)?;
        if zip
            .decompressed_size()
            .is_some_and(|size| size > limits::MAX_UNPACKED_BYTES.into())
        {
            return Err(Limit::Unpacked.into());
        }
        let header_entry = find_header_entry(&zip)?;
        let sample_entries = list_sample_entries(&zip)?;
        Ok(Self {
            zip,
            header_entry,
            sample_entries,
        })
    }

    /// Reads the header, or the journal of a run that was killed or is still running.
    pub(super) fn read_header(&mut self, secrets: &mut SecretSet) -> Result<Header> {
        let entry = &self.header_entry;
        let mut header = Header::default();
        let mut member = self.zip.by_index(entry.index).map_err(convert_zip_error)?;
        let declared_size = member.size();
        let source = &mut (&mut member).take(declared_size.saturating_add(1));
        JsonReader::read_all(source, &mut Vec::new(), |reader| {
            reader.read_object(|reader, key| header.read_field(reader, key, secrets))
        })
        .map_err(|error| entry.locate_error(error))?;
        if entry.name == JOURNAL_MEMBER {
            header.status = Some("started".to_owned());
        }
        Ok(header)
    }

    /// Decompresses the sample members one at a time, and reports progress to `options`.
    pub(super) fn read_samples(
        self,
        options: &LoadOptions,
    ) -> impl Iterator<Item = Result<Member>> {
        let Self {
            mut zip,
            sample_entries,
            ..
        } = self;
        let mut member_reader = MemberReader::default();
        let mut remaining_bytes = limits::MAX_UNPACKED_BYTES;
        sample_entries.into_iter().map(move |entry| {
            let bytes = member_reader
                .read_member(&mut zip, entry.index, options)
                .map_err(|error| entry.locate_error(error))?;
            remaining_bytes = remaining_bytes
                .checked_sub(bytes.len() as u64)
                .ok_or(Limit::Unpacked)?;
            Ok(Member {
                name: entry.name,
                bytes,
            })
        })
    }
}

/// An entry of the central directory.
struct Entry {
    index: usize,
    name: String,
}

impl Entry {
    fn locate_error(&self, error: LoadError) -> LoadError {
        error.with_member(&self.name)
    }
}

fn find_header_entry(zip: &Zip) -> Result<Entry> {
    for name in [HEADER_MEMBER, JOURNAL_MEMBER] {
        if let Some(index) = zip.index_for_name(name) {
            return Ok(Entry {
                index,
                name: name.to_owned(),
            });
        }
    }
    Err(LoadErrorCause::NotInspectArchive.into())
}

fn list_sample_entries(zip: &Zip) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for (index, name) in zip.file_names().enumerate() {
        let name = name.map_err(convert_zip_error)?;
        if !name.starts_with("samples/") || !name.ends_with(".json") {
            continue;
        }
        if name.ends_with("/sample.json") {
            return Err(LoadErrorCause::ChunkedInspectLog.into());
        }
        entries.push(Entry {
            index,
            name: name.into_owned(),
        });
    }
    Ok(entries)
}
