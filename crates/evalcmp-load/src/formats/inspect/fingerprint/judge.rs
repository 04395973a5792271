//! Finds the models that grade on behalf of a scorer.
//!
//! The header declares model roles, but does not say which of them a custom scorer uses, and
//! re-scoring does not update it. The model events of the samples supply both.

use std::collections::{BTreeMap, BTreeSet};

use evalcmp_model::Digest;
use serde_json::Value;

use super::judge_calls::JudgeCall;
use super::scorer_index::{Scorer, strip_package};
use crate::canonical;
use crate::formats::grader_options::OptionNormalizer;
use crate::formats::inspect::schema::EvalSpec;
use crate::syntax::json;
use crate::unknown_fields::digest_field;

const DEFAULT_ROLE: &str = "grader";
/// Stands for a model that is not obtained through a role.
const NO_ROLE: &str = "";
/// Is hashed in place of a model when the model under test grades itself.
const MODEL_UNDER_TEST: &str = "the model under test";
/// Built-in scorers that call no model themselves.
const MODEL_FREE_SCORERS: [&str; 13] = [
    "answer",
    "cascade",
    "choice",
    "exact",
    "f1",
    "includes",
    "match",
    "math",
    "multi_scorer",
    "pattern",
    "perplexity",
    "precomputed_scores",
    "target_perplexity",
];

/// The models that grade for one scorer, apart from those that its options name.
pub(super) struct Judges<'a> {
    eval: &'a EvalSpec,
    /// Each role that the scorer uses, with the models that it was seen to call through that role.
    called_models_by_role: BTreeMap<&'a str, BTreeSet<&'a str>>,
    /// Every text in the scorer's options, which the `grader` part covers.
    option_texts: BTreeSet<&'a str>,
    call_config_digests: BTreeSet<Digest>,
}

impl<'a> Judges<'a> {
    /// Starts with the roles that the options of `scorer` and of its nested scorers declare.
    pub(super) fn from_scorer(scorer: &Scorer<'a>, eval: &'a EvalSpec) -> Self {
        let mut judges = Self {
            eval,
            called_models_by_role: BTreeMap::new(),
            option_texts: BTreeSet::new(),
            call_config_digests: BTreeSet::new(),
        };
        let options = scorer.options.unwrap_or(&Value::Null);
        judges.add_declared_role(scorer.name, options);
        judges.search_options(options);
        judges
    }

    pub(super) fn add_call(&mut self, call: &'a JudgeCall) {
        if self.option_texts.contains(call.model.as_str()) {
            return;
        }
        let role = call.role.as_deref().unwrap_or(NO_ROLE);
        self.called_models_by_role
            .entry(role)
            .or_default()
            .insert(&call.model);
        if self.eval.model != call.model.as_str() {
            self.call_config_digests.insert(call.config_digest);
        }
    }

    /// For a log with no events, assumes that a custom scorer uses every role.
    pub(super) fn assume_roles(&mut self, scorer: &Scorer) {
        if MODEL_FREE_SCORERS.contains(&scorer.name) || is_model_graded(scorer.name) {
            return;
        }
        for role in self.eval.model_roles.iter().flat_map(BTreeMap::keys) {
            self.called_models_by_role.entry(role).or_default();
        }
    }

    pub(super) fn is_self_graded(&self) -> bool {
        self.called_models_by_role
            .iter()
            .any(|(role, called)| self.is_model_under_test(role, called))
    }

    /// Hashes every judge. Returns `None` if there is none.
    pub(super) fn digest_models(&self, normalizer: &mut OptionNormalizer) -> Option<Digest> {
        let mut digests = BTreeSet::new();
        for (role, called) in &self.called_models_by_role {
            digests.insert(self.digest_role(role, called, normalizer));
        }
        (!digests.is_empty()).then(|| Digest::from_sequence(digests))
    }

    /// Hashes the generation options of the calls, which re-scoring or a scorer's code can change.
    pub(super) fn digest_call_configs(&self) -> Option<Digest> {
        let empty_digest = canonical::digest_config(&Value::Object(serde_json::Map::new()));
        let has_options = self
            .call_config_digests
            .iter()
            .any(|digest| *digest != empty_digest);
        has_options.then(|| Digest::from_sequence(self.call_config_digests.iter().copied()))
    }

    fn digest_role(
        &self,
        role: &str,
        called: &BTreeSet<&str>,
        normalizer: &mut OptionNormalizer,
    ) -> Digest {
        if self.is_model_under_test(role, called) {
            return Digest::from_content(MODEL_UNDER_TEST);
        }
        let configured = self.eval.get_role_models(role);
        let configured_names: BTreeSet<&str> = configured
            .iter()
            .filter_map(|model| get_model_name(model).as_str())
            .collect();
        let models: Vec<Value> = if called.is_subset(&configured_names) {
            configured
                .iter()
                .map(|model| normalizer.normalize_value(model))
                .collect()
        } else {
            called.iter().map(|name| Value::from(*name)).collect()
        };
        digest_field(
            role,
            Digest::from_unordered(models.iter().map(canonical::digest_config)),
        )
    }

    /// Inspect resolves a role that is not set to the model under test.
    fn is_model_under_test(&self, role: &str, called: &BTreeSet<&str>) -> bool {
        self.eval.get_role_models(role).is_empty()
            && called.iter().all(|model| self.eval.model == *model)
    }

    fn add_declared_role(&mut self, scorer_name: &str, options: &'a Value) {
        // An explicit `model` overrides the role.
        if !options["model"].is_null() {
            return;
        }
        let role = match options.get("model_role") {
            None if is_model_graded(scorer_name) => DEFAULT_ROLE,
            Some(Value::Null) if is_model_graded(scorer_name) => NO_ROLE,
            None | Some(Value::Null) => return,
            // A `ModelRole` is recorded as `{name, required}`.
            Some(role) => role
                .as_str()
                .or(role["name"].as_str())
                .unwrap_or(DEFAULT_ROLE),
        };
        self.called_models_by_role.entry(role).or_default();
    }

    /// Finds the nested scorers, the role arguments and the texts in `value`.
    fn search_options(&mut self, value: &'a Value) {
        match value {
            Value::String(text) => _ = self.option_texts.insert(text),
            Value::Array(items) => {
                for item in items {
                    self.search_options(item);
                }
            }
            Value::Object(fields) => {
                if value["type"] == "scorer"
                    && let Some(name) = value["name"].as_str()
                {
                    self.add_declared_role(strip_package(name), &value["params"]);
                }
                for (name, field) in fields {
                    if name != "model_role"
                        && name.ends_with("role")
                        && let Some(role) = field.as_str().or(field["name"].as_str())
                        && !self.eval.get_role_models(role).is_empty()
                    {
                        self.called_models_by_role.entry(role).or_default();
                    }
                    self.search_options(field);
                }
            }
            _ => {}
        }
    }
}

fn is_model_graded(scorer_name: &str) -> bool {
    scorer_name.starts_with("model_graded")
}

/// A role's model is a configuration object or a bare name.
fn get_model_name(model: &Value) -> &Value {
    model.get("model").unwrap_or(model)
}

/// Returns the `judge` part of fingerprint version 1, which covers only a top-level scorer's own role.
pub(super) fn digest_v1_judge(scorer: &Scorer, eval: &EvalSpec) -> Option<Digest> {
    const CONNECTION_SETTINGS: [&str; 4] = [
        "max_connections",
        "max_retries",
        "timeout",
        "attempt_timeout",
    ];
    let options = scorer.options.unwrap_or(&Value::Null);
    let uses_role = is_model_graded(scorer.name) || !options["model_role"].is_null();
    if !uses_role || !options["model"].is_null() {
        return None;
    }
    let role = options["model_role"].as_str().unwrap_or(DEFAULT_ROLE);
    let Some(models) = eval.model_roles.as_ref().and_then(|roles| roles.get(role)) else {
        return Some(Digest::from_content(MODEL_UNDER_TEST));
    };
    let mut digests = Vec::new();
    for model in json::as_items(models) {
        digests.push(canonical::digest_value(get_model_name(model)));
        digests.push(canonical::digest_config_without(
            &model["config"],
            &CONNECTION_SETTINGS,
        ));
    }
    Some(Digest::from_sequence(digests))
}
