//! Adding the reruns of the second stage to a comparison.

use evalcmp_load::{Input, TextRetention};
use evalcmp_model::Paired;

use crate::comparison::Comparison;
use crate::parallel::try_join;
use crate::run_source::is_same_path;
use crate::{CompareError, RerunError, Result};

impl Comparison {
    /// Loads a rerun of each side, and returns the comparison whose verdict covers both stages.
    ///
    /// [`Statistics::confirmation`](crate::findings::noise::Statistics::confirmation) lists the cases and the attempts
    /// that the reruns need. A report directory stores each rerun as a snapshot, so its files need not be kept.
    pub fn confirm_with_reruns(
        self,
        baseline_rerun: impl Into<Input>,
        current_rerun: impl Into<Input>,
    ) -> Result<Self> {
        let baseline_rerun = baseline_rerun.into();
        let current_rerun = current_rerun.into();
        if is_same_path(&baseline_rerun, &current_rerun) {
            let run_name = baseline_rerun.path().display().to_string();
            return Err(CompareError::Rerun {
                run_name,
                cause: RerunError::SameRerun,
            }
            .into());
        }
        let mut inputs = self.inputs;
        let (baseline, current) = try_join(
            || {
                inputs
                    .options
                    .load_graded(&baseline_rerun, TextRetention::Nothing)
            },
            || {
                inputs
                    .options
                    .load_graded(&current_rerun, TextRetention::Nothing)
            },
        )?;
        inputs.reruns = Some(Paired::new(baseline, current));
        inputs.into_comparison()
    }
}
