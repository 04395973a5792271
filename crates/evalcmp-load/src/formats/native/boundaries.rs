//! Applies the first and last line of a file, and checks that the records between them are complete.

use evalcmp_model::{RunInfo, text};

use crate::context::LoadContext;
use crate::error::{LoadErrorCause, Result};
use crate::record::{Boundary, RunStart};

/// Counts the records since the latest boundary. Concatenated shards have several of each boundary.
#[derive(Default)]
pub(super) struct BoundaryTracker {
    record_count: usize,
    awaits_end: bool,
    has_ended: bool,
}

impl BoundaryTracker {
    pub(super) fn count_record(&mut self) {
        self.record_count += 1;
    }

    pub(super) fn apply_boundary(
        &mut self,
        context: &mut LoadContext,
        boundary: &Boundary,
    ) -> Result<()> {
        match boundary {
            Boundary::RunStart(start) => {
                self.check_ended(context);
                record_start(context, start)?;
                self.awaits_end = true;
            }
            Boundary::RunEnd(end) => {
                if self.record_count != end.record_count {
                    let actual = text::format_count(self.record_count, "record");
                    let expected = end.record_count;
                    let reason = format!("it has {actual}, but its `run_end` counts {expected}");
                    mark_unfinished(context, reason);
                }
                self.awaits_end = false;
                self.has_ended = true;
            }
        }
        self.record_count = 0;
        Ok(())
    }

    /// Marks the run as unfinished if the records since the latest boundary need a last line.
    pub(super) fn check_ended(&self, context: &mut LoadContext) {
        if self.awaits_end {
            mark_unfinished(context, "it has a `run_start` with no `run_end`".to_owned());
        } else if self.has_ended && self.record_count > 0 {
            mark_unfinished(context, "it has records after its `run_end`".to_owned());
        }
    }
}

/// Records the properties in `start`. An empty text, such as an unset variable, counts as absent.
pub(super) fn record_start(context: &mut LoadContext, start: &RunStart) -> Result<()> {
    let get_text = |field: &Option<String>| field.clone().filter(|text| !text.is_empty());
    let time = get_text(&start.time);
    if time
        .as_deref()
        .is_some_and(|time| RunInfo::parse_time(time).is_none())
    {
        return Err(LoadErrorCause::InvalidRunTime.into());
    }
    let id = get_text(&start.id);
    let commit = get_text(&start.commit);
    let info = context.builder.info();
    let is_conflict = |earlier: &Option<String>, later| earlier.is_some() && earlier != later;
    let has_several_runs = is_conflict(&info.id, &id) || is_conflict(&info.commit, &commit);
    if has_several_runs {
        return Err(LoadErrorCause::SeveralRunStarts.into());
    }
    info.id = id;
    info.time = time;
    info.commit = commit;
    for (name, value) in &start.settings {
        context.record_setting(name, value);
    }
    if let Some(model) = get_text(&start.model) {
        context.record_setting("model", &model.into());
    }
    Ok(())
}

fn mark_unfinished(context: &mut LoadContext, reason: String) {
    context.builder.info().unfinished.get_or_insert(reason);
}
