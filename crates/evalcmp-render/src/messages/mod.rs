//! The sentences of a report. The engine returns its findings as data, and only this module words them.

mod accepted_levels;
mod causes;
mod caveats;
mod change_notes;
mod edit;
mod failure_reasons;
pub(crate) mod history;
mod next_steps;
mod pairing_notes;
pub(crate) mod ranking;
mod release_gates;
mod requirements;
mod rerun_filter;
mod rerun_noise;
mod second_stage;
mod slices;
mod statistics;
mod verdict;
mod warnings;

pub use self::accepted_levels::format_slice_name;
pub(crate) use self::causes::describe_common_causes;
pub(crate) use self::caveats::list_caveats;
pub(crate) use self::change_notes::describe_change_note;
pub(crate) use self::edit::describe_edit;
pub(crate) use self::failure_reasons::describe_failure_reason;
pub(crate) use self::next_steps::list_next_steps;
pub(crate) use self::pairing_notes::describe_pairing_note;
pub(crate) use self::release_gates::{
    describe_cost_failure, describe_generalization_state, describe_regression_failure,
};
pub(crate) use self::requirements::{describe_improvement, get_floor_setting};
pub use self::rerun_filter::build_rerun_arguments;
pub(crate) use self::rerun_noise::describe_rerun_noise;
pub(crate) use self::slices::describe_slice_id;
pub(crate) use self::statistics::describe_named_check;
pub(crate) use self::verdict::{describe_verdict, get_verdict_status};
pub(crate) use self::warnings::describe_warning;
