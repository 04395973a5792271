//! Converts the samples and the header of a log into a run.

mod direction;
mod migrate;
mod run;
mod sample;
mod score;
mod score_text;
mod settings;
mod status;
mod sweep;
mod task_arguments;

pub(super) use self::migrate::migrate_v1;
pub(super) use self::run::{RunConverter, summarize_header};
pub(super) use self::sample::decode_record;
pub(super) use self::sweep::add_sweep_axes;
