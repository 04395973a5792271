//! The CSS classes and the SVG coordinates that several elements share.

use crate::document::Status;

pub(super) fn get_status_class(status: Status) -> &'static str {
    match status {
        Status::Success => "good",
        Status::Failure => "bad",
        Status::Warning => "warn",
        Status::Neutral => "quiet",
    }
}

/// Rounds to one decimal, which keeps the page small.
pub(super) fn round_coordinate(coordinate: f64) -> f64 {
    (coordinate * 10.0).round() / 10.0
}
