//! The table cells that several views share.

use evalcmp_diff::Kind;
use evalcmp_diff::summary::PassRate;
use evalcmp_model::text::{format_decimal, take_chars};
use evalcmp_model::{Paired, RunInfo};

use crate::document::{Line, Status};
use crate::number_format::{abbreviate_commit, format_pass_rate, format_percent};

/// The length of `2026-01-31T12:00:00`.
const TIME_CHARS: usize = 19;

pub(super) fn get_kind_status(kind: Kind) -> Status {
    if kind.is_loss() {
        Status::Failure
    } else if kind.is_gain() {
        Status::Success
    } else {
        Status::Neutral
    }
}

pub(super) fn build_case_and_check_cell<'a>(case_id: &'a str, check: &'a str) -> Line<'a> {
    Line::from_code(case_id).with_text(" / ").with_code(check)
}

pub(super) fn build_pass_rate_cell(rate: &PassRate) -> Line<'static> {
    Line::from_optional_text(
        rate.to_fraction()
            .map(|value| format_pass_rate(value, rate.pass_count, rate.verdict_count)),
    )
}

/// Shows the time to the second, in the time zone that the tool recorded.
pub(super) fn build_time_cell(info: &RunInfo) -> Line<'_> {
    Line::from_optional_code(
        info.time
            .as_deref()
            .map(|time| take_chars(time, TIME_CHARS).replacen('T', " ", 1)),
    )
}

pub(super) fn build_commit_cell(info: &RunInfo) -> Line<'_> {
    Line::from_optional_code(info.commit.as_deref().map(abbreviate_commit))
}

pub(super) fn build_file_name_cell(info: &RunInfo) -> Line<'_> {
    if info.provenance.name.is_empty() {
        Line::from_text("(in memory)")
    } else {
        Line::from_code(&info.provenance.name)
    }
}

pub(super) fn build_headline_cell(info: &RunInfo) -> Line<'_> {
    let Some(headline) = &info.headline else {
        return Line::new_placeholder();
    };
    Line::from_code(&headline.name).with_text(format!(" {}", format_decimal(headline.value)))
}

/// Shows two rates, as in `25.0% → 100.0%`.
pub(super) fn build_rate_change_cell(rates: Paired<Option<f64>>) -> Line<'static> {
    Line::join(
        " → ",
        rates.map(|rate| Line::from_optional_text(rate.map(format_percent))),
    )
}
