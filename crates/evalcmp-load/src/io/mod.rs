//! Opens files and pipes, and decompresses, decodes and hashes their bytes.

mod decoding;
mod extension;
mod hashing_reader;
mod input_file;
mod signature;
mod source_file;

pub use decoding::read_text;
pub(crate) use extension::{has_extension, has_table_extension};
pub use hashing_reader::compute_file_digest;
pub(crate) use input_file::{InputFile, format_relative_path, get_file_name};
pub(crate) use signature::FileSignature;
pub use source_file::Original;
pub(crate) use source_file::SourceFile;
