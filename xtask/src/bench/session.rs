//! What the tables of one benchmark run share: the binary, the generated inputs and the output format.

use std::path::{Path, PathBuf, absolute};
use std::process::Command;
use std::time::Instant;
use std::{fs, io};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;
use walkdir::WalkDir;

use super::args::BenchArgs;
use super::generate::{InputFormat, Workload};
use super::input_pair::{InputPair, TRUTH_FILE_NAME};
use super::job::Job;
use super::timer::{Measurement, compute_median, measure_process};
use crate::workspace::{build_cargo_command, get_workspace_root, run_command};

pub struct Session<'a> {
    pub args: &'a BenchArgs,
    pub binary: PathBuf,
    temporary_directory: TempDir,
}

impl<'a> Session<'a> {
    /// The size of an input on which the start-up time dominates.
    pub const SMALL_CASE_COUNT: usize = 20;

    pub fn new(args: &'a BenchArgs) -> Result<Self> {
        let binary = if let Some(path) = &args.binary {
            absolute(path)?
        } else {
            run_command(&mut build_cargo_command(
                "build --quiet --release --package evalcmp-cli",
            ))?;
            get_workspace_root().join("target/release/evalcmp")
        };
        Ok(Self {
            args,
            binary,
            temporary_directory: tempfile::tempdir()?,
        })
    }

    pub fn is_selected(&self, input_name: &str) -> bool {
        input_name.contains(&self.args.only)
    }

    /// Multiplies `size` by `--scale`, and rounds it to a positive multiple of 10.
    pub fn scale_size(&self, size: usize) -> usize {
        (size as f64 * self.args.scale / 10.0).round().max(1.0) as usize * 10
    }

    pub fn build_large_workload(&self, format: InputFormat) -> Workload {
        let workload = format.get_large_workload();
        workload.with_case_count(self.scale_size(workload.case_count))
    }

    pub fn create_input_directory(&self, name: &str, size: usize) -> Result<PathBuf> {
        let parent = self.args.input_directory.as_deref();
        let name = format!("{name}-{size}").replace(' ', "-");
        let path = parent.unwrap_or(self.temporary_directory.path()).join(name);
        fs::create_dir_all(&path)?;
        Ok(absolute(path)?)
    }

    /// Generates a pair, unless one with the same `name` and number of cases exists.
    pub fn generate_pair(
        &self,
        name: &str,
        format: InputFormat,
        workload: Workload,
    ) -> Result<InputPair> {
        let directory = self.create_input_directory(name, workload.case_count)?;
        if !directory.join(TRUTH_FILE_NAME).exists() {
            format.write_pair(&directory, workload)?;
            // Otherwise the writeback to disk would compete with the timed command.
            run_command(Command::new("sync").arg("--file-system").arg(&directory))?;
        }
        let mut pair = InputPair::list_pairs(&directory)?
            .pop()
            .context("no run was generated")?;
        pair.name = name.to_owned();
        Ok(pair)
    }

    /// Lists the pairs of `--pairs`, or else a large pair of each format that a peer reads.
    pub fn list_peer_pairs(&self) -> Result<Vec<InputPair>> {
        let mut pairs = Vec::new();
        if let Some(directory) = &self.args.pairs {
            for entry in WalkDir::new(absolute(directory)?).sort_by_file_name() {
                pairs.extend(InputPair::list_pairs(entry?.path())?);
            }
            ensure!(
                !pairs.is_empty(),
                "{} has no pair with a {TRUTH_FILE_NAME}",
                directory.display()
            );
            pairs.retain(|pair| self.is_selected(&pair.name));
            return Ok(pairs);
        }
        for format in InputFormat::PEER_FORMATS {
            let name = format.get_name();
            if self.is_selected(&name) {
                pairs.push(self.generate_pair(&name, format, self.build_large_workload(format))?);
            }
        }
        Ok(pairs)
    }

    /// Runs the `programs` in turn, so that a change in machine load affects all alike, and returns their medians.
    pub fn measure_programs<const N: usize>(
        &self,
        programs: [(&Path, &Job); N],
        directory: &Path,
    ) -> Result<[Measurement; N]> {
        let mut measurements = programs.map(|_| Vec::new());
        for _ in 0..self.args.runs.get() {
            for ((program, job), runs) in programs.iter().zip(&mut measurements) {
                runs.push(measure_process(program, job, directory)?);
            }
        }
        Ok(measurements.map(|runs| Measurement::from_medians(&runs)))
    }

    pub fn measure_job(&self, job: &Job, directory: &Path) -> Result<Measurement> {
        let [measurement] = self.measure_programs([(&self.binary, job)], directory)?;
        Ok(measurement)
    }

    /// Returns the median seconds that `process_file` takes on both files of `pair` at once.
    pub fn measure_on_both_files<T: Send>(
        &self,
        pair: &InputPair,
        process_file: impl Fn(&Path) -> io::Result<T> + Sync,
    ) -> Result<f64> {
        let paths = pair.get_paths();
        let mut durations = Vec::new();
        for _ in 0..self.args.runs.get() {
            let start = Instant::now();
            let (baseline_result, current_result) = rayon::join(
                || process_file(&paths.baseline),
                || process_file(&paths.current),
            );
            baseline_result.and(current_result)?;
            durations.push(start.elapsed().as_secs_f64());
        }
        Ok(compute_median(durations))
    }

    /// Prints the header of a Markdown table. In `titles`, ` | ` separates the columns.
    pub fn print_header(&self, titles: &str) {
        let column_count = titles.split(" | ").count();
        println!("\n| {titles} |\n|{}", "---|".repeat(column_count));
    }
}
