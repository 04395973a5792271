//! Formats the question and the response of a multiple-choice row for reports.

use std::borrow::Cow;

use serde_json::Value;

use super::schema::Row;
use crate::syntax::json;

/// One continuation that the model scored.
pub(super) struct Choice<'a> {
    text: &'a str,
    log_likelihood: f64,
}

/// Returns the choices of `row`, or `None` if it is not a multiple-choice row.
pub(super) fn list_choices<'a>(row: &'a Row, target_delimiter: &str) -> Option<Vec<Choice<'a>>> {
    let mut choices = Vec::new();
    for (request, response) in row.requests.as_ref()?.0.iter().zip(row.resps.as_array()?) {
        let text = request.continuation.as_str()?;
        choices.push(Choice {
            text: text.strip_prefix(target_delimiter).unwrap_or(text),
            log_likelihood: json::to_plain_text(&response[0][0]).parse().ok()?,
        });
    }
    // For this metric, each choice is scored a second time without the question.
    if has_metric(row, "acc_mutual_info") {
        choices.truncate(choices.len() / 2);
    }
    (choices.len() > 1).then_some(choices)
}

/// Lists the text fields of the document by name, and then `choices` by the index that a target refers to.
pub(super) fn list_question_fields<'a>(
    row: &'a Row,
    choices: Option<&[Choice]>,
) -> Vec<(&'a str, Cow<'a, str>)> {
    let mut fields = Vec::new();
    for (name, value) in row.doc.as_object().into_iter().flatten() {
        if let Value::String(text) = value
            && *value != row.target
        {
            fields.push((name.as_str(), text.into()));
        }
    }
    if let Some(choices) = choices {
        let lines = choices
            .iter()
            .enumerate()
            .map(|(index, choice)| format!("{index}. {}", choice.text));
        fields.push(("choices", Vec::from_iter(lines).join("\n").into()));
    }
    fields
}

/// Names the choice that the model prefers, followed by the log-likelihood of each.
pub(super) fn format_response(row: &Row, choices: &[Choice]) -> String {
    let chosen_index = find_best_choice(choices, |choice| choice.log_likelihood);
    let mut lines = vec![format!(
        "Chose {chosen_index}. {}",
        choices[chosen_index].text
    )];
    let normalized_index = find_best_choice(choices, |choice| {
        choice.log_likelihood / choice.text.chars().count() as f64
    });
    if has_metric(row, "acc_norm") && normalized_index != chosen_index {
        lines.push(format!(
            "Normalized by length, chose {normalized_index}. {}",
            choices[normalized_index].text
        ));
    }
    let log_likelihoods = choices
        .iter()
        .map(|choice| format!("{:.2}", choice.log_likelihood));
    lines.push(format!(
        "Log-likelihoods: {}",
        Vec::from_iter(log_likelihoods).join(", ")
    ));
    lines.join("\n")
}

/// Returns the index of the first choice with the highest score, as NumPy's `argmax` does.
fn find_best_choice(choices: &[Choice], get_score: impl Fn(&Choice) -> f64) -> usize {
    let mut best_index = 0;
    for (index, choice) in choices.iter().enumerate() {
        if get_score(choice) > get_score(&choices[best_index]) {
            best_index = index;
        }
    }
    best_index
}

fn has_metric(row: &Row, name: &str) -> bool {
    row.metrics
        .iter()
        .any(|(metric_name, _)| metric_name == name)
}
