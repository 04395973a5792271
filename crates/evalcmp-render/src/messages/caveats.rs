//! The lines directly below the verdict that say what the verdict does not cover.

use std::time::Duration;

use evalcmp_diff::{BasePolicy, Diff, Waiver};
use evalcmp_model::text::format_count;

use super::second_stage::describe_second_stage;
use super::statistics::describe_sensitivity;
use crate::document::Line;
use crate::number_format::abbreviate_commit;

pub(crate) fn list_caveats(diff: &Diff) -> Vec<Line<'_>> {
    let mut caveats = Vec::from_iter(describe_second_stage(diff));
    if diff.count_waived_losses() > 0 || diff.excluded_case_count > 0 {
        caveats.push(describe_exceptions(diff));
    }
    if let Some(age) = diff.current_older_by {
        caveats.push(Line::from_text(format!(
            "The current run is {} older than the baseline. Check for a stale file or swapped arguments.",
            format_duration(age)
        )));
    }
    if let Some(base_policy) = &diff.base_policy {
        caveats.push(describe_base_policy(base_policy));
    }
    caveats.extend(diff.statistics.as_ref().and_then(describe_sensitivity));
    caveats
}

/// Counts the waived losses, by waiver, and the excluded cases.
fn describe_exceptions(diff: &Diff) -> Line<'static> {
    let mut accepted_count = 0;
    let mut noise_count = 0;
    let mut error_count = 0;
    for loss in diff.changes.iter().flat_map(|change| &change.losses) {
        match loss.waiver {
            Some(Waiver::Accepted(_)) => accepted_count += 1,
            Some(Waiver::Noise) => noise_count += 1,
            Some(Waiver::ErrorShare) => error_count += 1,
            None => {}
        }
    }
    let waiver_counts: Vec<String> = [
        (accepted_count, "accepted"),
        (noise_count, "consistent with noise"),
        (error_count, "within the tolerated share of errors"),
    ]
    .into_iter()
    .filter(|(count, _)| *count > 0)
    .map(|(count, description)| format!("{count} {description}"))
    .collect();
    let waived = match diff.count_waived_losses() {
        0 => "0 losses waived".to_owned(),
        1 => format!("1 loss waived ({})", waiver_counts.join(", ")),
        count => format!("{count} losses waived ({})", waiver_counts.join(", ")),
    };
    Line::from_text(format!(
        "{waived}; {} excluded.",
        format_count(diff.excluded_case_count, "case")
    ))
}

fn describe_base_policy(base_policy: &BasePolicy) -> Line<'_> {
    let line = Line::from_text("The policy is from commit ")
        .with_code(abbreviate_commit(&base_policy.commit));
    match base_policy.pending_changes.len() {
        0 => line.with_text("."),
        count => line.with_text(format!(
            "; {} will apply after the merge.",
            format_count(count, "change")
        )),
    }
}

/// Formats `duration` in its largest whole unit, rounded down.
fn format_duration(duration: Duration) -> String {
    let seconds = duration.as_secs() as usize;
    for (unit, unit_seconds) in [
        ("day", 86_400),
        ("hour", 3600),
        ("minute", 60),
        ("second", 1),
    ] {
        if seconds >= unit_seconds {
            return format_count(seconds / unit_seconds, unit);
        }
    }
    "less than a second".to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn duration_uses_its_largest_whole_unit() {
        assert_eq!(
            format_duration(Duration::from_millis(5)),
            "less than a second"
        );
        assert_eq!(format_duration(Duration::from_secs(59)), "59 seconds");
        assert_eq!(format_duration(Duration::from_mins(119)), "1 hour");
        assert_eq!(format_duration(Duration::from_hours(48)), "2 days");
    }
}
