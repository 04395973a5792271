//! Every field of a log except its samples.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::error::{LoadErrorCause, Result};
use crate::redact::SecretSet;
use crate::syntax::json::{self, JsonReader, Map};

/// Inspect's `EvalLog`, without samples and reductions.
#[derive(Default)]
pub(crate) struct Header {
    pub(crate) status: Option<String>,
    eval: Option<EvalSpec>,
    pub(crate) plan: Value,
    pub(crate) results: Results,
    pub(crate) error: Value,
}

impl Header {
    /// Reads the value of the top-level field `key`, and adds the credentials in it to `secrets`.
    pub(crate) fn read_field(
        &mut self,
        reader: &mut JsonReader,
        key: &str,
        secrets: &mut SecretSet,
    ) -> Result<()> {
        match key {
            "status" => self.status = reader.read_value()?,
            "eval" => {
                self.eval = reader.read_value()?;
                secrets.merge_from(&reader.reparse_value()?);
            }
            "plan" => {
                self.plan = reader.read_value()?;
                secrets.search_value(&self.plan);
            }
            "metadata" => secrets.merge_from(&reader.read_value()?),
            "results" => self.results = reader.read_value::<Option<_>>()?.unwrap_or_default(),
            "error" => self.error = reader.read_value()?,
            _ => reader.skip_value()?,
        }
        Ok(())
    }

    /// Returns the `eval` section, which every log must have.
    pub(crate) fn get_eval_spec(&self) -> Result<&EvalSpec> {
        self.eval
            .as_ref()
            .ok_or_else(|| LoadErrorCause::MissingEvalSection.into())
    }

    /// Returns `success`, `error`, `cancelled` or `started`.
    pub(crate) fn get_status(&self) -> &str {
        self.status.as_deref().unwrap_or("success")
    }
}

/// The `eval` section: what was run, and with which configuration.
#[derive(Deserialize)]
pub(crate) struct EvalSpec {
    pub(crate) task: String,
    /// The same in each retry of a task.
    pub(crate) task_id: Option<String>,
    pub(crate) eval_id: Option<String>,
    pub(crate) eval_set_id: Option<String>,
    /// The same for all tasks of one call to `eval`.
    pub(crate) run_id: Option<String>,
    #[serde(default)]
    pub(crate) task_file: Value,
    pub(crate) created: Option<String>,
    #[serde(default)]
    pub(crate) task_version: Value,
    pub(crate) task_args: Option<Map<Value>>,
    #[serde(default)]
    pub(crate) model: Value,
    #[serde(default)]
    pub(crate) model_generate_config: Value,
    pub(crate) model_args: Option<Map<Value>>,
    /// Each role has one model configuration or a list of them.
    pub(crate) model_roles: Option<Map<Value>>,
    /// Absent in logs of 2024.
    pub(crate) scorers: Option<Vec<ScorerSpec>>,
    dataset: Option<Dataset>,
    #[serde(default)]
    pub(crate) config: Value,
    #[serde(default)]
    pub(crate) packages: Value,
    #[serde(default)]
    pub(crate) revision: Value,
}

impl EvalSpec {
    pub(crate) fn get_epoch_count(&self) -> u64 {
        self.config["epochs"].as_u64().unwrap_or(1)
    }

    /// Returns the configuration of each model that `role` is set to.
    pub(crate) fn get_role_models(&self, role: &str) -> &[Value] {
        self.model_roles
            .as_ref()
            .and_then(|roles| roles.get(role))
            .map_or(&[], json::as_items)
    }

    pub(crate) fn get_commit(&self) -> Option<String> {
        self.revision["commit"].as_str().map(str::to_owned)
    }

    /// Returns the number of selected samples times the number of epochs, if the log lists the samples.
    pub(crate) fn count_planned_attempts(&self) -> Option<usize> {
        let sample_count = self.dataset.as_ref()?.sample_ids.as_ref()?.len();
        Some(sample_count.saturating_mul(self.get_epoch_count() as usize))
    }
}

#[derive(Deserialize)]
struct Dataset {
    sample_ids: Option<Vec<IgnoredAny>>,
}

/// An entry of `eval.scorers`.
#[derive(Deserialize)]
pub(crate) struct ScorerSpec {
    /// The registry name, which may start with `package/`.
    pub(crate) name: String,
    /// The key of its scores, if that is not derived from `name`.
    pub(crate) score_name: Option<String>,
    /// The arguments that were passed to the scorer.
    pub(crate) options: Option<Value>,
    /// `metadata`, `metrics` and any unknown field.
    #[serde(flatten)]
    pub(crate) other_fields: Map<Value>,
}

/// The `results` section.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Results {
    pub(crate) scores: Vec<Value>,
    /// The oldest logs have one `scorer`, and `metrics` beside it, in place of `scores`.
    pub(crate) scorer: Value,
    pub(crate) metrics: Value,
    pub(crate) headline: Value,
    pub(crate) total_samples: Option<usize>,
    pub(crate) logged_samples: Value,
    pub(crate) early_stopping: Value,
}
