//! Writes seeded benchmark inputs in each format.

mod dimensions;
mod evalite;
mod files;
mod harbor;
mod input_format;
mod inspect;
mod junit;
mod lm_eval;
mod promptfoo;
mod protest;
mod records;
mod swe_bench;
mod table;
mod text;
mod workload;

pub use self::dimensions::DIMENSIONS;
pub use self::input_format::InputFormat;
pub use self::workload::Workload;
