//! Recovers from the rendered prompt what the saved variables of a row omit or misstate.

use evalcmp_model::Digest;
use serde_json::Value;

use super::file_paths::{contains_file_reference, get_file_path, remove_directories};
use super::schema::{Row, RowDetails};
use super::template::Template;
use super::variables::{OVERWRITTEN_VALUE, Variable, list_variables};

/// The rendered prompt if `PROMPTFOO_STRIP_PROMPT_TEXT` was set.
const STRIPPED_PROMPT: &str = "[prompt stripped]";

/// What the rendered prompt of a row shows about its question.
#[derive(Default)]
pub(super) struct RenderedQuestion {
    /// The digest of what the variables contributed to the prompt.
    pub(super) digest: Option<Digest>,
    /// The variables without promptfoo's own changes, if it made any.
    pub(super) restored_vars: Option<Value>,
    /// Whether `digest` stands in for content that the variables lack.
    pub(super) is_only_evidence: bool,
    /// Whether some content is neither in the variables nor in the prompt.
    pub(super) is_incomplete: bool,
    /// Whether the variables of different tests can be equal, because they were stripped or shortened.
    pub(super) is_ambiguous: bool,
}

/// Whether `PROMPTFOO_STRIP_TEST_VARS` removed the variables of `row`.
fn has_stripped_variables(row: &Row) -> bool {
    row.vars.as_object().is_some_and(|vars| vars.is_empty())
        && row
            .test_case
            .as_ref()
            .is_some_and(|test| test.vars.is_none())
}

/// Whether [`RenderedQuestion::new`] can find anything in the details of `row`.
pub(super) fn needs_row_details(row: &Row) -> bool {
    let mut fields = row.vars.as_object().into_iter().flatten();
    let has_incomplete_variable = fields.any(|(name, value)| {
        Variable::new(name, value).is_hidden() || contains_file_reference(value)
    });
    has_stripped_variables(row)
        || row
            .response
            .as_ref()
            .is_some_and(|response| response.prompt.is_some())
        || row.metadata.redteam_final_prompt.is_some()
        || row.metadata.transform_display_vars.is_some()
        || has_incomplete_variable
}

impl RenderedQuestion {
    pub(super) fn new(row: &Row, details: &RowDetails, template: &str) -> Self {
        let template = Template::parse(template);
        let rendered = details
            .prompt
            .raw
            .as_str()
            .filter(|rendered| *rendered != STRIPPED_PROMPT);
        let digest = rendered.and_then(|rendered| template.digest_variable_content(rendered));
        let is_stripped = has_stripped_variables(row);
        let mut question = Self {
            digest,
            is_only_evidence: is_stripped,
            is_ambiguous: is_stripped,
            ..Self::default()
        };

        let reported_prompt = get_reported_prompt(details);
        let mut restored_vars = serde_json::Map::new();
        for Variable { name, value, .. } in list_variables(&row.vars) {
            let mut restored = value.clone();
            if details.metadata.transform_display_vars.get(name) == Some(value) {
                // promptfoo adds these for its own viewer.
                continue;
            } else if is_reported_prompt(value, reported_prompt) {
                let original =
                    rendered.and_then(|rendered| template.extract_variable(rendered, name));
                restored = original.unwrap_or(OVERWRITTEN_VALUE).into();
            } else if get_file_path(value).is_some() {
                question.is_only_evidence = true;
                question.is_incomplete |= template.list_variable_names().all(|used| used != name);
            } else if remove_directories(&mut restored) {
                question.is_incomplete = true;
                question.is_ambiguous = true;
            }
            restored_vars.insert(name.to_owned(), restored);
        }
        question.is_incomplete |= question.is_only_evidence && digest.is_none();
        let restored_vars = Value::Object(restored_vars);
        if restored_vars != row.vars {
            question.restored_vars = Some(restored_vars);
        }
        question
    }
}

/// Returns the prompt that the provider says it sent, such as the last attack of a red-team strategy.
fn get_reported_prompt(details: &RowDetails) -> &Value {
    match &details.response.prompt {
        Value::Null => &details.metadata.redteam_final_prompt,
        prompt => prompt,
    }
}

/// Whether promptfoo replaced the variable's `value` with `reported_prompt`, as it does in JSON output.
fn is_reported_prompt(value: &Value, reported_prompt: &Value) -> bool {
    let Some(text) = value.as_str().filter(|text| !text.is_empty()) else {
        return false;
    };
    match reported_prompt {
        Value::Array(_) => {
            serde_json::from_str::<Value>(text).is_ok_and(|messages| messages == *reported_prompt)
        }
        _ => value == reported_prompt,
    }
}
