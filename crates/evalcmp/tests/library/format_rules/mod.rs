//! The rules of individual loaders, on small inputs that each test writes.

mod deepeval;
mod evalite;
mod harbor;
mod junit;
mod lm_eval;
mod native;
mod support;
mod swe_bench;
