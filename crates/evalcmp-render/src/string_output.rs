//! Collects the output of a writer in a `String`.

use std::io;

pub(crate) fn write_to_string(write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes).expect("writing to a `Vec` does not fail");
    String::from_utf8_lossy_owned(bytes)
}
