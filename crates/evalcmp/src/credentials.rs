//! The steps of a comparison that concern credentials in its runs.

use evalcmp_load::{Loaded, Original};
use evalcmp_model::Paired;

use crate::parallel::try_join;

const CREDENTIAL_WARNING: &str = "It holds a credential, so a report directory stores a redacted snapshot of it instead of a copy.";

/// Makes the redacted names and labels of all runs comparable.
pub(crate) fn align_redactions<'a>(
    runs: &'a mut Paired<Loaded>,
    other_runs: impl Iterator<Item = &'a mut Loaded>,
) {
    let has_v1_snapshot = runs.iter().any(is_v1_snapshot);
    let compared_runs = [&mut runs.baseline, &mut runs.current];
    align_run_redactions(compared_runs.into_iter().chain(other_runs), has_v1_snapshot);
}

pub(crate) fn is_v1_snapshot(loaded: &Loaded) -> bool {
    loaded.run.info().fingerprint_version == 1
}

/// As [`align_redactions`], for any number of runs.
pub(crate) fn align_run_redactions<'a>(
    runs: impl IntoIterator<Item = &'a mut Loaded>,
    has_v1_snapshot: bool,
) {
    let mut redacted_runs = Vec::new();
    for loaded in runs {
        if has_v1_snapshot {
            loaded.redaction.restore_v1_texts(&mut loaded.run);
        }
        redacted_runs.push((&mut loaded.run, &loaded.redaction));
    }
    evalcmp_load::align_redactions(&mut redacted_runs);
}

/// Adds a warning to `loaded` if loading it found a credential.
pub(crate) fn add_credential_warning(loaded: &mut Loaded) {
    if loaded.holds_credential {
        exclude_from_copying(loaded, CREDENTIAL_WARNING.to_owned());
    }
}

/// A run whose files must not be copied into a report.
pub(crate) struct UncopyableRun {
    /// 0 for the baseline, 1 for the current run, and then the pooled runs.
    run_index: usize,
    warning: String,
}

/// Searches every byte of the runs that a report would copy.
pub(crate) fn find_uncopyable_runs(
    runs: &Paired<Loaded>,
    pooled_runs: &[Loaded],
) -> crate::Result<Vec<UncopyableRun>> {
    let (baseline_warning, current_warning) = try_join(
        || Ok(search_originals(&runs.baseline)),
        || Ok(search_originals(&runs.current)),
    )?;
    let warnings = [baseline_warning, current_warning]
        .into_iter()
        .chain(pooled_runs.iter().map(search_originals));
    let mut uncopyable_runs = Vec::new();
    for (run_index, warning) in warnings.enumerate() {
        if let Some(warning) = warning {
            uncopyable_runs.push(UncopyableRun { run_index, warning });
        }
    }
    Ok(uncopyable_runs)
}

/// Marks each of `uncopyable_runs`, so that a report stores a snapshot of it and says why.
pub(crate) fn mark_uncopyable_runs(
    runs: &mut Paired<Loaded>,
    pooled_runs: &mut [Loaded],
    uncopyable_runs: Vec<UncopyableRun>,
) {
    let mut all_runs = vec![&mut runs.baseline, &mut runs.current];
    all_runs.extend(pooled_runs);
    for uncopyable_run in uncopyable_runs {
        exclude_from_copying(all_runs[uncopyable_run.run_index], uncopyable_run.warning);
    }
}

fn exclude_from_copying(loaded: &mut Loaded, warning: String) {
    loaded.originals.fill(Original::Gone);
    loaded.run.info_mut().provenance.warnings.push(warning);
}

/// Returns the reason that the files of `loaded` must not be copied.
fn search_originals(loaded: &Loaded) -> Option<String> {
    for original in &loaded.originals {
        let result = match original {
            Original::File(path) => evalcmp_load::search_file(path),
            Original::Line(bytes) => evalcmp_load::search_bytes(bytes),
            Original::Gone => return None,
        };
        match result {
            Ok(false) => {}
            Ok(true) => return Some(CREDENTIAL_WARNING.to_owned()),
            Err(error) => {
                return Some(format!(
                    "It could not be searched for credentials ({error}), so a report directory stores a snapshot of it instead of a copy."
                ));
            }
        }
    }
    None
}
