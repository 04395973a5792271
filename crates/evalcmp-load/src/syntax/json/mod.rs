//! The reader of JSON, JSON Lines and archive members.
//!
//! It steps through the punctuation of the containers around the records and passes each record to
//! serde_json, so memory depends on the largest record and not on the size of the file.

mod key_scan;
mod parse_error;
mod parsed_or_raw;
mod reader;
mod repair;
mod sequence;
#[cfg(test)]
pub(crate) mod test_support;
#[cfg(test)]
mod tests;
mod text_or;
mod value;
mod value_budget;
mod visit;
mod window;

pub(crate) use key_scan::scan_keys;
pub(crate) use parse_error::{convert_nested_error, convert_parse_error};
pub(crate) use parsed_or_raw::{MAX_PARSED_BYTES, ParsedOrRaw};
pub(crate) use reader::JsonReader;
pub(crate) use sequence::{RecordSpan, Sequence};
pub(crate) use text_or::TextOr;
pub(crate) use value::{
    Map, as_items, deserialize_lenient_number, deserialize_present, extract_texts, to_plain_text,
};
pub(crate) use visit::visit_strings_mut;
