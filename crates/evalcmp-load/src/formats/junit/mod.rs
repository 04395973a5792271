//! JUnit XML, in the dialects of the common test runners.

mod completeness;
mod convert;
mod loader;
mod location;
mod repeats;
mod status;
mod suite;
mod test_result;
mod testcase;

pub(crate) use self::loader::JunitLoader;
