//! One input file: its bytes, their digest, and its text.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::Encoding;
use evalcmp_model::{Sha256, Source};

use super::decoding::{decode_text, decompress_gzip};
use super::hashing_reader::HashingReader;
use super::signature::FileSignature;
use super::source_file::{Original, SourceFile};
use crate::error::{LoadError, Result};
use crate::options::LoadOptions;
use crate::progress::Progress;

/// Detection reads the start of a file several times, so a file of up to this size is read into memory once.
const MAX_CACHED_BYTES: u64 = 64 << 10;

enum Content {
    File(File),
    /// A small file with its bytes.
    CachedFile(File, Arc<[u8]>),
    Memory(Arc<[u8]>),
}

impl Content {
    fn from_file(file: File, byte_count: u64) -> io::Result<Self> {
        if byte_count <= MAX_CACHED_BYTES {
            let mut bytes = Vec::with_capacity(byte_count as usize + 1);
            // A file can be longer than its reported size, for example while it is written.
            if (&file).take(byte_count + 1).read_to_end(&mut bytes)? as u64 == byte_count {
                return Ok(Self::CachedFile(file, bytes.into()));
            }
        }
        Ok(Self::File(file))
    }
}

/// An open file that can be read more than once.
///
/// All of its readers share one file position, so only one may be in use at a time.
pub(crate) struct InputFile {
    /// The file name, without its directory.
    pub(crate) name: String,
    /// The path as it was given, for messages.
    pub(crate) display_path: String,
    /// The path of a regular file. It is `None` for a pipe.
    pub(crate) path: Option<PathBuf>,
    /// The structure of the start of the file. Format detection sets it.
    pub(crate) signature: FileSignature,
    /// The size of the file before any decompression.
    pub(crate) byte_count: u64,
    content: Content,
    is_gzip: bool,
    is_zip: bool,
    digest: Option<Sha256>,
    progress: Option<Arc<Progress>>,
}

impl InputFile {
    /// Opens a file, a pipe or, if `path` is `-`, standard input.
    pub(crate) fn open(path: &Path, options: &LoadOptions) -> Result<Self> {
        let is_stdin = path == "-";
        let display_path = if is_stdin {
            "standard input".to_owned()
        } else {
            path.display().to_string()
        };
        let name = if is_stdin {
            "stdin".to_owned()
        } else if path.starts_with("/dev/fd") || path.starts_with("/proc/self/fd") {
            // A shell's process substitution, whose file name is only a descriptor number.
            "pipe".to_owned()
        } else {
            get_file_name(path)
        };
        let add_path = |error: io::Error| LoadError::from(error).with_path(&display_path);
        let file = open_seekable(path).map_err(add_path)?;
        let byte_count = file.metadata().map_err(add_path)?.len();
        let content = Content::from_file(file, byte_count).map_err(add_path)?;
        let mut input = Self::from_content(name, content, byte_count).map_err(add_path)?;
        input.display_path = display_path;
        input.path = (!is_stdin && path.is_file()).then(|| path.to_owned());
        input.progress.clone_from(&options.progress);
        options.expect_bytes(input.byte_count);
        Ok(input)
    }

    /// Opens the content of a file that is in memory.
    pub(crate) fn from_bytes(name: &str, bytes: Arc<[u8]>) -> Result<Self> {
        let byte_count = bytes.len() as u64;
        Ok(Self::from_content(
            name.to_owned(),
            Content::Memory(bytes),
            byte_count,
        )?)
    }

    fn from_content(name: String, content: Content, byte_count: u64) -> io::Result<Self> {
        let mut input = Self {
            display_path: name.clone(),
            name,
            path: None,
            signature: FileSignature::default(),
            byte_count,
            content,
            is_gzip: false,
            is_zip: false,
            digest: None,
            progress: None,
        };
        input.detect_container()?;
        Ok(input)
    }

    /// Whether the content, after any gzip decompression, is a zip archive.
    pub(crate) fn is_zip(&self) -> bool {
        self.is_zip
    }

    /// Returns the seekable content. Gzip is decompressed to a temporary file.
    pub(crate) fn open_bytes(&self) -> io::Result<File> {
        if self.is_gzip {
            return copy_to_temporary_file(decompress_gzip(self.rewind_file()?, self.byte_count));
        }
        match &self.content {
            Content::File(file) | Content::CachedFile(file, _) => clone_at_start(file),
            Content::Memory(bytes) => copy_to_temporary_file(&bytes[..]),
        }
    }

    /// Returns the text from the start, without hashing it or reporting progress.
    pub(crate) fn open_text(
        &self,
        encoding: Option<&'static Encoding>,
    ) -> io::Result<Box<dyn Read + Send>> {
        Ok(self.decode(self.rewind_file()?, encoding))
    }

    /// Calls `read` with the text, and computes the digest of the file in the same pass.
    pub(crate) fn read_text<T>(
        &mut self,
        encoding: Option<&'static Encoding>,
        read: impl FnOnce(&mut dyn Read) -> Result<T>,
    ) -> Result<T> {
        let mut bytes = HashingReader::new(self.rewind_file()?, self.progress.as_deref());
        let result = read(&mut self.decode(&mut bytes, encoding))?;
        self.digest = Some(bytes.finish()?);
        Ok(result)
    }

    /// Returns the name and digest of the file, and where its bytes can be read again.
    pub(crate) fn describe_source(&self) -> io::Result<SourceFile> {
        let sha256 = match self.digest {
            Some(digest) => digest,
            None => HashingReader::new(self.rewind_file()?, None).finish()?,
        };
        let source = Source {
            name: self.name.clone(),
            sha256,
        };
        let original = self.path.clone().map_or(Original::Gone, Original::File);
        Ok(SourceFile { source, original })
    }

    fn detect_container(&mut self) -> io::Result<()> {
        let mut magic = read_magic_bytes(self.rewind_file()?)?;
        self.is_gzip = magic.starts_with(&[0x1f, 0x8b]);
        if self.is_gzip {
            magic = read_magic_bytes(decompress_gzip(self.rewind_file()?, self.byte_count))?;
        }
        self.is_zip = matches!(magic[..], [b'P', b'K', 3, 4] | [b'P', b'K', 5, 6]);
        Ok(())
    }

    fn rewind_file(&self) -> io::Result<Box<dyn Read + Send>> {
        Ok(match &self.content {
            Content::File(file) => Box::new(clone_at_start(file)?),
            Content::CachedFile(_, bytes) | Content::Memory(bytes) => {
                Box::new(Cursor::new(Arc::clone(bytes)))
            }
        })
    }

    fn decode<'a>(
        &self,
        bytes: impl Read + Send + 'a,
        encoding: Option<&'static Encoding>,
    ) -> Box<dyn Read + Send + 'a> {
        if self.is_gzip {
            Box::new(decode_text(
                decompress_gzip(bytes, self.byte_count),
                encoding,
            ))
        } else {
            Box::new(decode_text(bytes, encoding))
        }
    }
}

/// Returns the last component of `path`, so that no report holds the directories of a machine.
pub(crate) fn get_file_name(path: &Path) -> String {
    path.components()
        .next_back()
        .map_or_default(|last| last.as_os_str().to_string_lossy().into())
}

/// Returns `path` relative to `directory`, with `/` as the separator on every platform.
pub(crate) fn format_relative_path(path: &Path, directory: &Path) -> String {
    let relative_path = path.strip_prefix(directory).unwrap_or(path);
    let components: Vec<_> = relative_path
        .iter()
        .map(|component| component.to_string_lossy())
        .collect();
    components.join("/")
}

/// Opens `path`. A pipe cannot be read twice, so it is copied to a temporary file.
fn open_seekable(path: &Path) -> io::Result<File> {
    if path == "-" {
        return copy_to_temporary_file(io::stdin().lock());
    }
    let file = File::open(path)?;
    if file.metadata()?.is_file() {
        Ok(file)
    } else {
        copy_to_temporary_file(file)
    }
}

fn clone_at_start(file: &File) -> io::Result<File> {
    let mut file = file.try_clone()?;
    file.rewind()?;
    Ok(file)
}

fn copy_to_temporary_file(mut source: impl Read) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    io::copy(&mut source, &mut file)?;
    file.rewind()?;
    Ok(file)
}

fn read_magic_bytes(source: impl Read) -> io::Result<Vec<u8>> {
    let mut magic = Vec::with_capacity(4);
    source.take(4).read_to_end(&mut magic)?;
    Ok(magic)
}
