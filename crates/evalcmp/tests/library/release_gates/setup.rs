//! Builds records and gate files.

use evalcmp::{CompareError, Diff, Error, Options};
use serde_json::{Value, json};

use crate::support::{TestDirectory, compare_records};

/// Builds `case_count` cases named `{prefix}0`, `{prefix}1` and so on, each with the `P` and `F` in `verdicts`.
pub fn build_cases(prefix: &str, case_count: usize, verdicts: &str) -> Vec<Value> {
    let mut records = Vec::new();
    for case_index in 0..case_count {
        let name = format!("{prefix}{case_index}");
        for verdict in verdicts.chars() {
            records.push(json!({"case": name, "passed": verdict == 'P', "input": format!("The question of {name}?")}));
        }
    }
    records
}

/// Sets the entries of the object `fields` in each record.
pub fn add_fields(mut records: Vec<Value>, fields: Value) -> Vec<Value> {
    for record in &mut records {
        for (key, value) in fields.as_object().unwrap() {
            record[key] = value.clone();
        }
    }
    records
}

/// Options, and the directory that holds the files that they name.
pub struct GateSetup {
    pub directory: TestDirectory,
    pub options: Options,
}

impl GateSetup {
    pub fn new() -> Self {
        Self {
            directory: TestDirectory::new(),
            options: Options::default(),
        }
    }

    /// Requires generalization to the cases `h*`, with a harness that contains no case text.
    pub fn with_generalization_gate(mut self) -> Self {
        self.directory.write_file("harness/prompt.txt", "Be brief.");
        self.options.harness = vec![self.directory.resolve_path("harness")];
        self.options.policy.require_generalization = true;
        self.options.policy.min_overlap = 0.0;
        self.with_split(&["h*"])
    }

    pub fn with_split(mut self, held_out_patterns: &[&str]) -> Self {
        let split =
            json!({"schema_version": "evalarc.case-split.v1", "held_out": held_out_patterns});
        self.options.held_out = Some(self.directory.write_file("split.json", split.to_string()));
        self
    }

    pub fn with_manifest(mut self, entries: &[Value]) -> Self {
        let entries = add_fields(entries.to_vec(), json!({"source": "manual"}));
        let manifest = json!({"schema_version": "evalarc.case-manifest.v1", "cases": entries});
        self.options.cases = Some(
            self.directory
                .write_file("cases.json", manifest.to_string()),
        );
        self
    }

    pub fn with_max_cost_ratio(mut self, ratio: f64) -> Self {
        self.options.policy.max_cost_ratio = Some(ratio);
        self
    }

    /// Compares two runs, each given as lists of records.
    #[track_caller]
    pub fn compare_runs(&self, baseline: &[Vec<Value>], current: &[Vec<Value>]) -> Diff {
        compare_records(&baseline.concat(), &current.concat(), &self.options).unwrap()
    }

    #[track_caller]
    pub fn get_compare_error(
        &self,
        baseline: &[Vec<Value>],
        current: &[Vec<Value>],
    ) -> CompareError {
        match compare_records(&baseline.concat(), &current.concat(), &self.options) {
            Err(Error::Compare(error)) => error,
            result => panic!("expected a comparison error, got {result:?}"),
        }
    }

    /// Compares runs with 300 unchanged tuning cases, in which ten held-out cases go from failing to passing.
    pub fn compare_significant_gain(&self) -> Diff {
        self.compare_runs(
            &[build_cases("t", 300, "P"), build_cases("h", 10, "F")],
            &[build_cases("t", 300, "P"), build_cases("h", 10, "P")],
        )
    }
}
