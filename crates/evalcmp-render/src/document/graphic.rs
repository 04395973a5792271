//! Small inline charts. Only the HTML writer draws them, beside the numbers that they show.

use super::status::Status;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Graphic {
    /// A mean and its interval, on a scale from -1 to 1.
    Interval { lower: f64, mean: f64, upper: f64 },
    /// A bar that fills `fraction` of the available width.
    Bar { status: Status, fraction: f64 },
}
