//! Collects the keys at the start of a JSON file into its signature.

use super::reader::JsonReader;
use crate::error::{LoadErrorCause, Result};
use crate::io::FileSignature;

/// An object with more keys than this is a map of data, so its further keys are not recorded.
const MAX_KEYS_PER_OBJECT: usize = 10_000;
/// Once the signature has this many keys, nested objects are skipped.
const MAX_SIGNATURE_KEYS: usize = 1_000_000;
/// No format is detected by a longer key.
const MAX_KEY_BYTES: usize = 200;

/// Adds the keys of the first value of `reader` to `signature`, stopping once `is_sufficient` holds.
pub(crate) fn scan_keys(
    reader: &mut JsonReader,
    signature: &mut FileSignature,
    is_sufficient: &dyn Fn(&FileSignature) -> bool,
) -> Result<()> {
    let mut scanner = KeyScanner {
        signature,
        is_sufficient,
    };
    let result = scanner.scan_value(reader, None);
    if is_sufficient(signature) {
        Ok(())
    } else {
        result
    }
}

struct KeyScanner<'a> {
    signature: &'a mut FileSignature,
    is_sufficient: &'a dyn Fn(&FileSignature) -> bool,
}

impl KeyScanner<'_> {
    /// Scans an object, or the first element of an array.
    fn scan_value(&mut self, reader: &mut JsonReader, parent_key: Option<&str>) -> Result<()> {
        match reader.peek_byte()? {
            Some(b'{') => self.scan_object(reader, parent_key),
            Some(b'[') => {
                let mut is_first_element = true;
                reader.read_array(|reader| {
                    if std::mem::take(&mut is_first_element) && reader.peek_byte()? == Some(b'{') {
                        self.scan_object(reader, parent_key)
                    } else {
                        reader.skip_value()
                    }
                })
            }
            _ => reader.skip_value(),
        }
    }

    fn scan_object(&mut self, reader: &mut JsonReader, parent_key: Option<&str>) -> Result<()> {
        let mut key_count = 0;
        reader.read_object(|reader, key| {
            key_count += 1;
            if key_count > MAX_KEYS_PER_OBJECT || key.len() > MAX_KEY_BYTES {
                return reader.skip_value();
            }
            self.signature.add_key(parent_key, key);
            if (self.is_sufficient)(self.signature) {
                // Only an error stops the reader. `scan_keys` discards this one.
                return Err(LoadErrorCause::Truncated.into());
            }
            if parent_key.is_some() || self.signature.count_keys() > MAX_SIGNATURE_KEYS {
                return reader.skip_value();
            }
            self.scan_value(reader, Some(key))
        })
    }
}
