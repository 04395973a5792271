//! Gzip decompression and text decoding.

use std::io::{self, BufReader, Read};

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

use crate::limits::SizeLimitedReader;

/// Decodes a whole text file, such as a policy or a manifest, with or without a byte-order mark.
pub fn read_text(bytes: &[u8]) -> io::Result<String> {
    io::read_to_string(decode_text(bytes, None))
}

/// Transcodes `bytes` to UTF-8. A byte-order mark overrides `encoding`; with neither, bytes pass through.
pub(super) fn decode_text<R: Read>(
    bytes: R,
    encoding: Option<&'static Encoding>,
) -> impl Read + use<R> {
    DecodeReaderBytesBuilder::new()
        .encoding(encoding)
        .bom_override(true)
        // With pass-through, a UTF-8 mark would not override `encoding`.
        .utf8_passthru(encoding.is_none())
        .strip_bom(true)
        .build(bytes)
}

/// Decompresses `bytes`, the content of a file of `file_size` bytes, up to the limit for that size.
pub(super) fn decompress_gzip<R: Read>(bytes: R, file_size: u64) -> impl Read + use<R> {
    let decoder = MultiGzDecoder::new(BufReader::with_capacity(1 << 16, bytes));
    SizeLimitedReader::for_gzip(decoder, file_size)
}
