//! The formats that can be generated.

use std::path::Path;

use anyhow::Result;
use clap::ValueEnum;
use evalcmp::model::RunSide;
use serde_json::{Value, json};

use super::files::write_json_lines;
use super::inspect::InspectLog;
use super::workload::Workload;
use super::{evalite, harbor, junit, lm_eval, promptfoo, protest, records, swe_bench, table};
use crate::bench::input_pair::TRUTH_FILE_NAME;

const AGENT_TOOL_CALL_COUNT: usize = 100;

#[derive(Clone, Copy, ValueEnum)]
pub enum InputFormat {
    InspectJson,
    InspectEval,
    /// An Inspect archive with long transcripts.
    InspectAgent,
    Promptfoo,
    Junit,
    /// A directory of small JUnit files.
    JunitShards,
    Protest,
    LmEval,
    Deepeval,
    PydanticEvals,
    Harbor,
    SweBench,
    Evalite,
    JsonLines,
    Csv,
    Parquet,
}

impl InputFormat {
    /// The formats that a peer reads.
    pub const PEER_FORMATS: [Self; 7] = [
        Self::InspectJson,
        Self::InspectEval,
        Self::Promptfoo,
        Self::Junit,
        Self::JsonLines,
        Self::Csv,
        Self::Parquet,
    ];

    pub fn get_name(self) -> String {
        let value = self.to_possible_value().expect("no variant is skipped");
        value.get_name().to_owned()
    }

    pub fn get_large_workload(self) -> Workload {
        match self {
            Self::InspectAgent => Workload::new(500),
            Self::Harbor | Self::SweBench => Workload::new(2_500),
            Self::InspectJson | Self::InspectEval => Workload {
                question_bytes: 1000,
                output_bytes: 1000,
                ..Workload::new(10_000)
            },
            Self::Promptfoo => Workload::new(20_000),
            Self::LmEval | Self::Deepeval | Self::PydanticEvals | Self::Evalite => {
                Workload::new(30_000)
            }
            Self::Protest => Workload::new(50_000),
            Self::JsonLines | Self::Csv | Self::Parquet => Workload {
                attempt_count: 3,
                question_bytes: 85,
                output_bytes: 105,
                regressions_per_mille: 2,
                ..Workload::new(150_000)
            },
            Self::Junit | Self::JunitShards => Workload {
                regressions_per_mille: 5,
                ..Workload::new(200_000)
            },
        }
    }

    /// Builds the `counts` that `diff` must report if `case_count` cases regress.
    fn build_expected_counts(self, case_count: usize) -> Value {
        match self {
            // Evalite has scores but no verdicts.
            Self::Evalite => json!({"regressed": 0, "score_regression": case_count}),
            // Two checks of each case have its verdict.
            Self::Protest | Self::SweBench | Self::JsonLines | Self::Csv | Self::Parquet => {
                json!({"regressed": 2 * case_count})
            }
            _ => json!({"regressed": case_count}),
        }
    }

    /// Writes a pair of runs into `directory`, which must not hold another pair.
    pub fn write_pair(self, directory: &Path, workload: Workload) -> Result<()> {
        let write_side = |name: &str, side| {
            let path = directory.join(name).with_extension(self.get_extension());
            self.write_run(&path, workload, side)
        };
        let (baseline_result, current_result) = rayon::join(
            || write_side("baseline", RunSide::Baseline),
            || write_side("current", RunSide::Current),
        );
        baseline_result.and(current_result)?;
        let truth = json!({"counts": self.build_expected_counts(workload.count_regressed_cases())});
        write_json_lines(&directory.join(TRUTH_FILE_NAME), [truth])
    }

    /// Returns an empty string for a format whose run is a directory.
    fn get_extension(self) -> &'static str {
        match self {
            Self::InspectJson
            | Self::Promptfoo
            | Self::Deepeval
            | Self::PydanticEvals
            | Self::Evalite => "json",
            Self::InspectEval | Self::InspectAgent => "eval",
            Self::Junit => "xml",
            Self::Csv => "csv",
            Self::Parquet => "parquet",
            Self::Protest | Self::JsonLines => "jsonl",
            Self::JunitShards | Self::LmEval | Self::Harbor | Self::SweBench => "",
        }
    }

    fn write_run(self, path: &Path, workload: Workload, side: RunSide) -> Result<()> {
        let samples = workload.generate_samples(side);
        match self {
            Self::InspectJson => InspectLog::new(workload, side, 0)?.write_json(path, samples),
            Self::InspectEval => InspectLog::new(workload, side, 0)?.write_archive(path, samples),
            Self::InspectAgent => {
                InspectLog::new(workload, side, AGENT_TOOL_CALL_COUNT)?.write_archive(path, samples)
            }
            Self::Promptfoo => promptfoo::write_results(path, samples),
            Self::Junit => junit::write_file(path, samples),
            Self::JunitShards => junit::write_shards(path, samples),
            Self::Protest => {
                protest::write_run(path, samples, usize::from(side == RunSide::Current))
            }
            Self::LmEval => lm_eval::write_directory(path, &Vec::from_iter(samples)),
            Self::Deepeval => records::write_deepeval_run(path, samples),
            Self::PydanticEvals => records::write_pydantic_report(path, samples),
            Self::Harbor => harbor::write_job(path, samples, side),
            Self::SweBench => swe_bench::write_run(path, samples),
            Self::Evalite => evalite::write_export(path, samples),
            Self::JsonLines | Self::Csv | Self::Parquet => table::write_run(path, samples),
        }
    }
}
