//! One module for each format. Each implements `FormatLoader` and is listed in `registry`.

#[cfg(feature = "deepeval")]
pub(crate) mod deepeval;
#[cfg(feature = "evalite")]
pub(crate) mod evalite;
#[cfg(feature = "harbor")]
pub(crate) mod harbor;
#[cfg(feature = "inspect")]
pub(crate) mod inspect;
#[cfg(feature = "junit")]
pub(crate) mod junit;
#[cfg(feature = "lm-eval")]
pub(crate) mod lm_eval;
pub(crate) mod native;
#[cfg(feature = "promptfoo")]
pub(crate) mod promptfoo;
#[cfg(feature = "protest")]
pub(crate) mod protest;
#[cfg(feature = "pydantic-evals")]
pub(crate) mod pydantic;
#[cfg(feature = "swe-bench")]
pub(crate) mod swe_bench;
#[cfg(feature = "table")]
pub(crate) mod table;

#[cfg(any(feature = "deepeval", feature = "inspect", feature = "pydantic-evals"))]
mod case_metadata;
#[cfg(any(
    feature = "harbor",
    feature = "inspect",
    feature = "pydantic-evals",
    feature = "swe-bench"
))]
mod file_path;
#[cfg(any(feature = "harbor", feature = "inspect", feature = "pydantic-evals"))]
mod grader_options;
