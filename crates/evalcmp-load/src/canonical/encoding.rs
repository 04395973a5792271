//! The canonical byte encoding of JSON values, which is written straight into a hasher.

use evalcmp_model::{Digest, Sha256};
use serde_json::Number;
use sha2::Digest as _;

// The tags are not valid UTF-8, so no encoding equals a plain string.
const NULL_TAG: u8 = 0xf8;
const BOOL_TAG: u8 = 0xf9;
const NUMBER_TAG: u8 = 0xfa;
const STRING_TAG: u8 = 0xfb;
const ARRAY_TAG: u8 = 0xfc;
const OBJECT_TAG: u8 = 0xfd;
const END_TAG: u8 = 0xff;

/// Hashes the tokens of one JSON value. The caller writes the keys of an object in sorted order.
#[derive(Default)]
pub(super) struct Encoder(sha2::Sha256);

impl Encoder {
    pub(super) fn write_null(&mut self) {
        self.0.update([NULL_TAG]);
    }

    pub(super) fn write_bool(&mut self, value: bool) {
        self.0.update([BOOL_TAG, u8::from(value)]);
    }

    /// Writes `2` and `2.0` identically.
    pub(super) fn write_number(&mut self, number: &Number) {
        let float = number.as_f64().unwrap_or_default();
        let is_integral = float.fract() == 0.0 && float.abs() < 1e18;
        let integer = number.as_i128().or(is_integral.then_some(float as i128));
        let bits = integer.unwrap_or(float.to_bits().into());
        self.0.update([NUMBER_TAG, u8::from(integer.is_some())]);
        self.0.update(bits.to_le_bytes());
    }

    pub(super) fn write_string(&mut self, text: &str) {
        self.0.update([STRING_TAG]);
        self.0.update(text);
        self.0.update([END_TAG]);
    }

    pub(super) fn start_array(&mut self) {
        self.0.update([ARRAY_TAG]);
    }

    pub(super) fn start_object(&mut self) {
        self.0.update([OBJECT_TAG]);
    }

    pub(super) fn write_key(&mut self, key: &str) {
        self.0.update(key);
    }

    pub(super) fn end_container(&mut self) {
        self.0.update([END_TAG]);
    }

    pub(super) fn finish(self) -> Digest {
        Sha256(self.0.finalize().into()).into()
    }
}
