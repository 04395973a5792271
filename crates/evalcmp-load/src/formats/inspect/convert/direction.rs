//! The direction of built-in scorers, which a log does not record.

use evalcmp_model::{Digest, Direction, Fingerprint, Run};

/// Scorers whose value is a negative log-likelihood.
const LOWER_IS_BETTER_SCORERS: [&str; 2] = ["perplexity", "target_perplexity"];

/// Marks the checks on which lower is better. It reads only fingerprints, so it applies to a snapshot too.
pub(crate) fn assign_directions(run: &mut Run) {
    let measure_digests = LOWER_IS_BETTER_SCORERS.map(|name| Some(Digest::from_content(name)));
    run.update_checks(|spec| {
        if measure_digests.contains(&spec.fingerprint.get_part(Fingerprint::MEASURE)) {
            spec.direction = Direction::Lower;
        }
    });
}
