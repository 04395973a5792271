//! The ways in which a result changes across runs.

/// How a check or a mean changed since its latest edit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trend {
    /// The check started to fail, or to fail significantly more often.
    Broke {
        /// The first run after the change.
        run_number: usize,
    },
    /// The check errors, is skipped or is absent, although its suite still runs.
    Missing {
        /// The first run without a graded attempt.
        run_number: usize,
    },
    /// The value got worse in one step, and has not recovered.
    Dropped {
        /// The first run after the step.
        run_number: usize,
        /// The value before the step. For a noisy value, it is the mean.
        from: f64,
        /// The latest value. For a noisy value, it is the mean since the step.
        to: f64,
    },
    /// The value got worse gradually.
    Drifting {
        /// The run at which the drift starts.
        run_number: usize,
        /// The value in that run. For a noisy value, it is that of the fitted line.
        from: f64,
        /// The latest value. For a noisy value, it is that of the fitted line.
        to: f64,
    },
    /// The check is failing or has a worse score now, but noise could explain that.
    Unconfirmed {
        /// The first run after the change.
        run_number: usize,
        /// The score before the change, or `None` if the verdict changed.
        from: Option<f64>,
        /// The latest score, or `None` if the verdict changed.
        to: Option<f64>,
    },
    /// The verdict alternates between runs or within a run.
    Flaky {
        /// The number of runs with a failure.
        failed_run_count: usize,
        /// The number of runs with a verdict.
        run_count: usize,
    },
    /// The check started to pass, or to pass significantly more often.
    Fixed {
        /// The first run after the change.
        run_number: usize,
    },
}

impl Trend {
    /// The name of each trend, most severe first.
    pub const NAMES: [&str; 7] = [
        "broke",
        "missing",
        "dropped",
        "drifting",
        "unconfirmed",
        "flaky",
        "fixed",
    ];

    /// The element of [`NAMES`](Self::NAMES) for this trend.
    pub fn name(&self) -> &'static str {
        Self::NAMES[self.get_severity_rank()]
    }

    /// Returns the run at which the change starts. A flaky check has none.
    pub fn get_run_number(&self) -> Option<usize> {
        match *self {
            Self::Broke { run_number }
            | Self::Missing { run_number }
            | Self::Dropped { run_number, .. }
            | Self::Drifting { run_number, .. }
            | Self::Unconfirmed { run_number, .. }
            | Self::Fixed { run_number } => Some(run_number),
            Self::Flaky { .. } => None,
        }
    }

    pub(super) fn get_severity_rank(&self) -> usize {
        match self {
            Self::Broke { .. } => 0,
            Self::Missing { .. } => 1,
            Self::Dropped { .. } => 2,
            Self::Drifting { .. } => 3,
            Self::Unconfirmed { .. } => 4,
            Self::Flaky { .. } => 5,
            Self::Fixed { .. } => 6,
        }
    }

    /// Returns the size of the change, which orders the trends of one name.
    pub(super) fn compute_magnitude(&self) -> f64 {
        match *self {
            Self::Dropped { from, to, .. }
            | Self::Drifting { from, to, .. }
            | Self::Unconfirmed {
                from: Some(from),
                to: Some(to),
                ..
            } => (from - to).abs(),
            Self::Flaky {
                failed_run_count,
                run_count,
            } => failed_run_count as f64 / run_count as f64,
            Self::Broke { .. }
            | Self::Missing { .. }
            | Self::Unconfirmed { .. }
            | Self::Fixed { .. } => 1.0,
        }
    }
}
