//! The variables of a test, which name and identify its case.

use std::borrow::Cow;

use evalcmp_model::Digest;
use foldhash::HashSet;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::file_paths::{FILE_SCHEME, FilePaths, get_file_path, remove_directories};
use super::fingerprint::Versioned;
use crate::canonical;
use crate::redact::{self, TextSanitizer};
use crate::syntax::json;

/// The value that promptfoo saves in place of what it takes for a secret.
pub(super) const REDACTED_VALUE: &str = "[REDACTED]";

/// The value of a variable that promptfoo overwrote and that could not be recovered.
pub(super) const OVERWRITTEN_VALUE: &str = "[overwritten]";

/// The variable into which promptfoo copies the session id that a provider returns.
const SESSION_ID_VARIABLE: &str = "sessionId";

/// Substrings of the JavaScript expressions that give another value in each evaluation.
const VOLATILE_EXPRESSIONS: [&str; 4] = ["uuid", "UUID", "random", "Date"];

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Variable<'a> {
    pub(super) name: &'a str,
    pub(super) value: &'a Value,
    is_credential: bool,
}

impl<'a> Variable<'a> {
    pub(super) fn new(name: &'a str, value: &'a Value) -> Self {
        Self {
            name,
            value,
            is_credential: redact::only_grants_access(name, value),
        }
    }

    /// Whether its value is missing from the row or is left out of fingerprints.
    pub(super) fn is_hidden(self) -> bool {
        let is_placeholder = |text: &str| {
            text == REDACTED_VALUE || text == OVERWRITTEN_VALUE || text.starts_with("package:")
        };
        self.value.as_str().is_some_and(is_placeholder) || self.is_credential
    }
}

/// Lists the variables in `vars` by name, without promptfoo's own.
pub(super) fn list_variables(vars: &Value) -> Vec<Variable<'_>> {
    let fields = vars.as_object().into_iter().flatten();
    let mut variables: Vec<Variable> = fields
        .filter(|(name, _)| *name != "_conversation" && !name.starts_with("__"))
        .map(|(name, value)| Variable::new(name, value))
        .collect();
    variables.sort_unstable_by_key(|variable| variable.name);
    variables
}

/// Collects the variables in `vars` that can be shown as the question.
pub(super) fn collect_question_texts(vars: &Value) -> Vec<Cow<'_, str>> {
    list_variables(vars)
        .into_iter()
        .filter(|variable| !redact::is_sensitive_field_name(variable.name))
        .filter_map(|variable| variable.value.as_str())
        .filter(|text| !text.starts_with(FILE_SCHEME))
        .map(Cow::Borrowed)
        .collect()
}

/// Lists the name and the text of each variable. Of a file, only the name is displayed.
pub(super) fn list_displayed_variables(vars: &Value) -> Vec<(&str, Cow<'_, str>)> {
    let mut fields = Vec::new();
    for Variable {
        name,
        value,
        is_credential,
    } in list_variables(vars)
    {
        if !is_credential {
            let mut value = value.clone();
            remove_directories(&mut value);
            fields.push((name, json::extract_texts(&value).join("\n").into()));
        }
    }
    fields
}

/// The fields of a row that name and identify its case.
#[derive(Serialize, Deserialize)]
pub(super) struct TestInput {
    pub(super) description: String,
    /// The variables as promptfoo saved them.
    pub(super) saved_vars: Value,
    /// The variables without promptfoo's own changes, if it made any.
    pub(super) restored_vars: Option<Value>,
    /// The `transformVars` option: JavaScript source or a file reference.
    pub(super) transform: Option<String>,
    pub(super) conversation_id: Option<Value>,
}

/// What the rest of the file says about the variables of each row.
#[derive(Default)]
pub(super) struct VariableContext<'a> {
    pub(super) file_paths: FilePaths,
    /// The names of the variables that the user wrote, if the file lists them.
    pub(super) declared_names: Option<&'a HashSet<String>>,
}

/// The name of a case and the digests of its variables.
pub(super) struct CaseIdentity {
    pub(super) name: String,
    /// The name in version 1, if that differs.
    pub(super) v1_name: Option<String>,
    pub(super) hint: Option<String>,
    pub(super) input: Versioned<Option<Digest>>,
    /// The paths of file variables below `config.basePath`.
    pub(super) files: Versioned<Option<Digest>>,
    /// The variables that `transformVars` derived from the others.
    pub(super) derived: Option<Digest>,
    /// Whether the value of some variable cannot be compared.
    pub(super) has_hidden_variable: Versioned<bool>,
}

/// Where the value of a variable comes from.
enum VariableOrigin {
    Declared,
    /// `transformVars` added it, probably as a function of the declared variables.
    Derived,
    /// It has another value in each evaluation.
    Volatile,
}

/// The digests of a list of variables.
#[derive(Clone, Copy)]
struct VariableDigests {
    values: Option<Digest>,
    relative_paths: Option<Digest>,
}

impl TestInput {
    /// Iterates over the paths of its file variables.
    pub(super) fn list_file_paths(&self) -> impl Iterator<Item = &str> {
        self.saved_vars
            .as_object()
            .into_iter()
            .flatten()
            .filter_map(|(_, value)| get_file_path(value))
    }

    /// Whether the result of [`Self::build_identity`] can depend on its `context`.
    pub(super) fn depends_on_context(&self) -> bool {
        self.transform.is_some()
            || self.saved_vars.get(SESSION_ID_VARIABLE).is_some()
            || self.list_file_paths().next().is_some()
    }

    pub(super) fn build_identity(
        &self,
        context: &VariableContext,
        sanitizer: &mut TextSanitizer,
    ) -> CaseIdentity {
        let file_paths = &context.file_paths;
        let saved = list_variables(&self.saved_vars);
        let mut declared = Vec::with_capacity(saved.len());
        let mut derived = Vec::new();
        let restored = self.restored_vars.as_ref().map(list_variables);
        for &variable in restored.as_ref().unwrap_or(&saved) {
            match self.find_origin(variable, context) {
                VariableOrigin::Declared => declared.push(variable),
                VariableOrigin::Derived => derived.push(variable),
                VariableOrigin::Volatile => {}
            }
        }

        let summary = summarize_variables(&declared, file_paths);
        let name = self.build_name(&summary, sanitizer);
        let v1_digests = digest_variables(&saved, file_paths);
        let mut digests = v1_digests;
        let mut v1_name = None;
        if declared != saved {
            digests = digest_variables(&declared, file_paths);
            let saved_name = self.build_name(&summarize_variables(&saved, file_paths), sanitizer);
            v1_name = (saved_name != name).then_some(saved_name);
        }

        let mut hint = summary;
        if let Some(id) = &self.conversation_id {
            let inputs = digests
                .values
                .into_iter()
                .chain([canonical::digest_value(id)]);
            digests.values = Some(Digest::from_sequence(inputs));
            hint = format!("conversationId={}, {hint}", json::to_plain_text(id));
        }
        let is_v1_redacted =
            |variable: &Variable| *variable.value == REDACTED_VALUE && !variable.is_credential;
        CaseIdentity {
            name,
            v1_name,
            hint: sanitizer.sanitize_hint(&hint),
            input: Versioned {
                v1: v1_digests.values,
                v2: digests.values,
            },
            files: Versioned {
                v1: v1_digests.relative_paths,
                v2: digests.relative_paths,
            },
            derived: digest_variables(&derived, file_paths).values,
            has_hidden_variable: Versioned {
                v1: saved.iter().any(is_v1_redacted),
                v2: declared
                    .iter()
                    .chain(&derived)
                    .any(|variable| variable.is_hidden()),
            },
        }
    }

    fn build_name(&self, summary: &str, sanitizer: &mut TextSanitizer) -> String {
        if !self.description.is_empty() {
            self.description.clone()
        } else if summary.is_empty() {
            "(no description)".to_owned()
        } else {
            sanitizer.sanitize_name(summary)
        }
    }

    fn find_origin(&self, variable: Variable, context: &VariableContext) -> VariableOrigin {
        let transform = self.transform.as_deref();
        if transform.is_some_and(|source| assigns_volatile_value(source, variable.name)) {
            return VariableOrigin::Volatile;
        }
        let is_session_id = variable.name == SESSION_ID_VARIABLE;
        match context
            .declared_names
            .map(|names| names.contains(variable.name))
        {
            Some(false) if is_session_id => VariableOrigin::Volatile,
            Some(false) if transform.is_some() => VariableOrigin::Derived,
            // promptfoo redacts a session id that the user wrote, but not one that it copied.
            None if is_session_id && *variable.value != REDACTED_VALUE => VariableOrigin::Volatile,
            _ => VariableOrigin::Declared,
        }
    }
}

/// Returns whether the JavaScript `source` has a property such as `name: context.uuid`, whose value
/// is random or a time and does not depend on the other variables.
fn assigns_volatile_value(source: &str, name: &str) -> bool {
    source.match_indices(name).any(|(start, _)| {
        let is_whole_name = !source[..start].ends_with(|c: char| c.is_alphanumeric() || c == '_');
        let after_name = source[start + name.len()..].trim_start_matches(['"', '\'', ' ']);
        let Some(expression) = after_name.strip_prefix(':') else {
            return false;
        };
        let expression = expression.split([',', '\n']).next().unwrap_or_default();
        is_whole_name
            && !expression.contains("vars")
            && VOLATILE_EXPRESSIONS
                .iter()
                .any(|part| expression.contains(part))
    })
}

fn digest_variables(variables: &[Variable], file_paths: &FilePaths) -> VariableDigests {
    let mut values = Vec::with_capacity(2 * variables.len());
    let mut relative_paths = Vec::new();
    for variable in variables.iter().filter(|variable| !variable.is_credential) {
        values.push(Digest::from_content(variable.name));
        if let Some(path) = get_file_path(variable.value) {
            values.push(Digest::from_content(file_paths.get_unique_suffix(path)));
            relative_paths.extend(file_paths.get_relative_path(path).map(Digest::from_content));
        } else {
            values.push(canonical::digest_value(variable.value));
        }
    }
    let combine =
        |digests: Vec<Digest>| (!digests.is_empty()).then(|| Digest::from_sequence(digests));
    VariableDigests {
        values: combine(values),
        relative_paths: combine(relative_paths),
    }
}

/// Formats `variables` as `name=value, …`.
fn summarize_variables(variables: &[Variable], file_paths: &FilePaths) -> String {
    let mut summary = String::with_capacity(256);
    for variable in variables {
        if !summary.is_empty() {
            summary.push_str(", ");
        }
        summary.extend([variable.name, "="]);
        if redact::is_sensitive_field_name(variable.name) {
            summary.push_str(redact::MASK);
        } else if let Some(path) = get_file_path(variable.value) {
            summary.extend([FILE_SCHEME, file_paths.get_unique_suffix(path)]);
        } else {
            summary.push_str(&json::to_plain_text(variable.value));
        }
    }
    summary
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_random_and_time_values_are_volatile() {
        let source = "{ ...vars, threadId: `t-${context.uuid}`, 'now': Date.now(), \
                      q: vars.q + Math.random(), topic: 'refunds' }";
        let is_volatile = |name| assigns_volatile_value(source, name);
        assert_eq!(["threadId", "now"].map(is_volatile), [true; 2]);
        assert_eq!(["q", "topic", "Id"].map(is_volatile), [false; 3]);
    }
}
