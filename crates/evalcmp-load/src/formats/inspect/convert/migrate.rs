//! Upgrades what a version 1 snapshot stores in a form that the loader no longer produces.

use evalcmp_model::Run;

use super::{direction, score_text, settings, task_arguments};
use crate::redact;

/// Applies the current reading of scores and settings to `run`, which came from a version 1 snapshot.
pub(crate) fn migrate_v1(run: &mut Run) {
    migrate_scores(run);
    migrate_settings(run);
}

fn migrate_scores(run: &mut Run) {
    run.update_attempts(|_, attempt| {
        if let Some(parsed) = attempt
            .outcome()
            .label()
            .and_then(score_text::parse_score_text)
        {
            *attempt = parsed;
        }
    });
    score_text::convert_unparsable_scores(run);
    direction::assign_directions(run);
    if let Some(threshold) = run.info().threshold {
        run.apply_grading(threshold, None);
    }
}

/// Replaces the free text that version 1 stored with digests.
fn migrate_settings(run: &mut Run) {
    for (name, value) in &mut run.info_mut().settings {
        match name.as_str() {
            task_arguments::NAME => *value = task_arguments::migrate_arguments(value),
            settings::SYSTEM_MESSAGE if !is_digest(value) => {
                *value = settings::digest_system_message(value)
            }
            "stop_seqs" => *value = redact::digest_free_text(value).into_owned(),
            _ => {}
        }
    }
    run.update_groups(|group| {
        for axis in &mut group.axes {
            if axis.name == task_arguments::NAME {
                task_arguments::migrate_axis(axis);
            }
        }
    });
}

/// A snapshot that was made from a version 1 snapshot is migrated a second time.
fn is_digest(setting: &str) -> bool {
    setting
        .strip_prefix('#')
        .is_some_and(|hex| hex.len() == 8 && hex.bytes().all(|byte| byte.is_ascii_hexdigit()))
}
