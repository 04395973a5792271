//! The results file, which holds each task's configuration, size and aggregates.

use evalcmp_model::{Direction, Headline};
use serde_json::Value;

/// The default stands for a missing file, about whose tasks nothing is known.
#[derive(Default)]
pub(super) struct ResultsFile(Value);

/// What a results file says about one task. Each field is null if it says nothing.
pub(super) struct TaskResults<'a> {
    pub(super) config: &'a Value,
    pub(super) version: Option<&'a Value>,
    aggregates: &'a Value,
    higher_is_better: &'a Value,
    sample_counts: &'a Value,
}

impl ResultsFile {
    pub(super) fn new(content: Value) -> Self {
        Self(content)
    }

    pub(super) fn iter_task_names(&self) -> impl Iterator<Item = &str> {
        let tasks = self.0["n-samples"].as_object().into_iter().flatten();
        tasks.map(|(name, _)| name.as_str())
    }

    pub(super) fn get_model_name(&self) -> &str {
        self.0["model_name"].as_str().unwrap_or_default()
    }

    pub(super) fn get_task(&self, name: &str) -> TaskResults<'_> {
        TaskResults {
            config: &self.0["configs"][name],
            version: self.0["versions"].get(name),
            aggregates: &self.0["results"][name],
            higher_is_better: &self.0["higher_is_better"][name],
            sample_counts: &self.0["n-samples"][name],
        }
    }

    /// Returns the first aggregate of the first task by name.
    pub(super) fn build_headline(&self) -> Option<Headline> {
        let task_name = self.iter_task_names().min()?;
        let task = self.get_task(task_name);
        let metric = task.config["metric_list"][0]["metric"].as_str()?;
        let check_name = format!("{metric},{}", task.get_filter_name(0).unwrap_or("none"));
        Some(Headline {
            value: task.get_aggregate(&check_name)?.as_f64()?,
            name: format!("{task_name} {check_name}"),
        })
    }
}

impl TaskResults<'_> {
    /// Returns the number of documents that were run. `effective` ignores a `--samples` list.
    pub(super) fn get_document_count(&self) -> Option<u64> {
        let counts = [
            &self.aggregates["sample_len"],
            &self.sample_counts["effective"],
        ];
        counts.into_iter().filter_map(Value::as_u64).min()
    }

    pub(super) fn get_filter_name(&self, index: usize) -> Option<&str> {
        self.config["filter_list"][index]["name"].as_str()
    }

    /// `check_name` is `{metric},{filter}`.
    pub(super) fn get_aggregate(&self, check_name: &str) -> Option<&Value> {
        self.aggregates.get(check_name)
    }

    /// Returns the direction of the aggregate of `metric`.
    pub(super) fn get_direction(&self, metric: &str) -> Direction {
        // Releases up to 0.4.9 record the wrong direction for this metric.
        if metric == "ter" {
            return Direction::Lower;
        }
        match self.higher_is_better[metric].as_bool() {
            Some(true) => Direction::Higher,
            Some(false) => Direction::Lower,
            None => Direction::Unknown,
        }
    }
}
