//! Decodes the records of a file, in parallel where that is faster, and appends them in input order.
//!
//! A format supplies a pure `decode_record`, which parses, fingerprints and truncates one record, and
//! an `append_record`, which updates the builder. The run and the first error do not depend on the
//! number of threads.

mod active_files;
mod driver;
mod source;
#[cfg(test)]
mod tests;

pub(crate) use active_files::ActiveFile;
pub(crate) use driver::{decode_array, decode_lines, decode_members};
pub(crate) use source::Member;
