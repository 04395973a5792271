//! Decides whether a log is unfinished.

use evalcmp_model::text;

use crate::context::LoadContext;
use crate::formats::inspect::schema::{EvalSpec, Header};
use crate::syntax::json;

/// Returns why a log with `attempt_count` samples is unfinished, if it is.
///
/// A successful log that lacks samples without recording why only gets a warning.
pub(super) fn find_unfinished_reason(
    context: &mut LoadContext,
    header: &Header,
    eval: &EvalSpec,
    attempt_count: usize,
) -> Option<String> {
    match header.get_status() {
        "success" => {}
        "started" => return Some("it was killed or is still running".to_owned()),
        status => {
            let mut reason = format!("its status is {}", text::quote_text(status));
            let message = context
                .sanitizer
                .sanitize_error(&json::to_plain_text(&header.error["message"]));
            if !message.is_empty() {
                reason = format!("{reason}: {}", text::quote_text(&message));
            }
            return Some(reason);
        }
    }
    let results = &header.results;
    let planned_count = results.total_samples.or(eval.count_planned_attempts())?;
    if attempt_count >= planned_count {
        return None;
    }
    let shortfall = format!("it holds {attempt_count} of {planned_count} planned attempts");
    if results.logged_samples.is_null() && results.early_stopping.is_null() {
        context.add_warning(format!(
            "The log says that it is complete, but {shortfall}."
        ));
        return None;
    }
    Some(shortfall)
}
