//! Selects the reader of a file by its signature.

use std::io::{self, Read};

use encoding_rs::Encoding;
use evalcmp_model::TableMapping;

use super::json::JsonTableReader;
use super::reader::TableReader;
use crate::error::{Result, TableError};
use crate::formats::table::layout::SOURCE_FORMAT_COLUMN;
use crate::io::InputFile;

/// Opens the table in `input`. `mapping` gives the encoding, and helps to tell the header from a title.
pub(crate) fn open_reader<'a>(
    input: &'a mut InputFile,
    mapping: &TableMapping,
) -> Result<Box<dyn TableReader + 'a>> {
    let mut encoding = resolve_encoding(mapping)?;
    if encoding.is_some() && starts_like_export(input)? {
        encoding = None;
    }
    if input.signature.is_parquet {
        cfg_select! {
            feature = "parquet" => { Ok(Box::new(super::parquet::ParquetReader::open(input)?)) }
            _ => { Err(TableError::MissingFeature { feature: "parquet" }.into()) }
        }
    } else if input.signature.is_zip {
        cfg_select! {
            feature = "xlsx" => { Ok(Box::new(super::xlsx::XlsxReader::open(input, mapping)?)) }
            _ => { Err(TableError::MissingFeature { feature: "xlsx" }.into()) }
        }
    } else if input.signature.is_json {
        Ok(Box::new(JsonTableReader::open(input, encoding)?))
    } else {
        cfg_select! {
            feature = "csv" => { Ok(Box::new(super::delimited::DelimitedReader::open(input, encoding, mapping)?)) }
            _ => { Err(TableError::MissingFeature { feature: "csv" }.into()) }
        }
    }
}

/// An export is always UTF-8, whatever the encoding of the other run.
fn starts_like_export(input: &InputFile) -> io::Result<bool> {
    let mut start = Vec::new();
    input.open_text(None)?.take(32).read_to_end(&mut start)?;
    Ok(start
        .trim_prefix(b"{\"")
        .starts_with(SOURCE_FORMAT_COLUMN.as_bytes()))
}

/// Returns `None` for UTF-8, which is validated instead of being decoded lossily.
fn resolve_encoding(mapping: &TableMapping) -> Result<Option<&'static Encoding>, TableError> {
    let Some(label) = &mapping.encoding else {
        return Ok(None);
    };
    match Encoding::for_label_no_replacement(label.as_bytes()) {
        Some(encoding) if encoding == encoding_rs::UTF_8 => Ok(None),
        Some(encoding) => Ok(Some(encoding)),
        None => Err(TableError::UnknownEncoding {
            label: label.clone(),
        }),
    }
}
