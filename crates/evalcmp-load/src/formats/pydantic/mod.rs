//! pydantic-evals reports, as `EvaluationReportAdapter` writes them.

mod convert;
mod fingerprint;
mod loader;
mod schema;
mod set_order;

pub(crate) use self::loader::PydanticLoader;
