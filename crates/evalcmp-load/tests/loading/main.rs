//! Loading files, directories and series through the public interface.

#[cfg(feature = "all-formats")]
mod detection;
mod directories;
mod native_format;
mod series;
mod support;
