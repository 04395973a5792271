//! Files that are retries of one job, of which only the newest counts.

use evalcmp_model::text;
use foldhash::HashMap;

use crate::metadata::RunSummary;

/// Removes each of `files` that a newer file of the same job replaces, and returns a warning that names them.
///
/// `summarize` returns the summary and the name of a file.
pub(super) fn remove_replaced_files<T>(
    files: &mut Vec<T>,
    summarize: impl Fn(&T) -> (RunSummary, String),
) -> Option<String> {
    let summaries: Vec<_> = files.iter().map(summarize).collect();
    // Times have a resolution of one second, so a tie goes to the file that finished.
    let get_rank = |index: usize| {
        let (summary, name) = &summaries[index];
        (summary.metadata.parse_time(), !summary.is_unfinished, name)
    };
    let mut newest_by_job = HashMap::default();
    for (index, (summary, _)) in summaries.iter().enumerate() {
        if let Some(job_id) = &summary.job_id {
            let newest_index = newest_by_job.entry(job_id).or_insert(index);
            if get_rank(index) > get_rank(*newest_index) {
                *newest_index = index;
            }
        }
    }

    let mut replaced_names = Vec::new();
    for (index, file) in std::mem::take(files).into_iter().enumerate() {
        let (summary, name) = &summaries[index];
        match &summary.job_id {
            Some(job_id) if newest_by_job[job_id] != index => replaced_names.push(name),
            _ => files.push(file),
        }
    }
    if replaced_names.is_empty() {
        return None;
    }
    let names = text::quote_list(replaced_names);
    Some(format!("Replaced by a retry, so skipped: {names}."))
}
