//! Streaming readers of JSON and XML, which know nothing of any format.

pub(crate) mod json;
pub(crate) mod number;
#[cfg(feature = "junit")]
pub(crate) mod xml;
