//! Measures the time and the memory of a whole process.

use std::fmt::{self, Display};
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;
use wait4::Wait4;

use super::job::Job;

#[derive(Clone, Copy)]
pub struct Measurement {
    pub wall_seconds: f64,
    pub cpu_seconds: f64,
    pub peak_mebibytes: f64,
}

impl Measurement {
    /// Takes the median of each field separately.
    pub fn from_medians(measurements: &[Self]) -> Self {
        Self {
            wall_seconds: compute_median(measurements.iter().map(|run| run.wall_seconds)),
            cpu_seconds: compute_median(measurements.iter().map(|run| run.cpu_seconds)),
            peak_mebibytes: compute_median(measurements.iter().map(|run| run.peak_mebibytes)),
        }
    }
}

impl Display for Measurement {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(
            formatter,
            "{:.3} s, {:.0} MiB",
            self.wall_seconds, self.peak_mebibytes
        )
    }
}

/// Returns the upper of the two middle values if their number is even.
pub fn compute_median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Runs `program` once in `directory`. Fails unless it exits with 0 or 1 and prints what `job` expects.
pub fn measure_process(program: &Path, job: &Job, directory: &Path) -> Result<Measurement> {
    for path in &job.output_paths {
        remove_output(&directory.join(path))?;
    }
    let output_file = NamedTempFile::new()?;
    let memory_file = NamedTempFile::new()?;
    let output_writer: &File = output_file.as_file();
    // The peak memory that `wait4` reports includes that of this process, and GNU time rounds CPU time to 10 ms.
    let mut command = Command::new("time");
    command
        .args(["--quiet", "--format", "%M", "--output"])
        .args([memory_file.path(), program])
        .args(&job.args)
        .envs(
            job.thread_count
                .map(|count| ("RAYON_NUM_THREADS", count.to_string())),
        )
        .current_dir(directory)
        .stdout(output_writer.try_clone()?)
        .stderr(output_writer.try_clone()?);
    let start = Instant::now();
    let result = command.spawn().context("cannot start GNU time")?.wait4()?;
    let wall_seconds = start.elapsed().as_secs_f64();

    let output = fs::read_to_string(output_file.path())?;
    let status = result.status;
    ensure!(
        matches!(status.code(), Some(0 | 1)),
        "{command:?} ended with {status}: {output:.500}"
    );
    job.validate_output(&output)
        .with_context(|| format!("{command:?} gave a wrong result"))?;
    let peak_kibibytes: f64 = fs::read_to_string(memory_file.path())?.trim().parse()?;
    Ok(Measurement {
        wall_seconds,
        cpu_seconds: (result.rusage.utime + result.rusage.stime).as_secs_f64(),
        peak_mebibytes: peak_kibibytes / 1024.0,
    })
}

/// Deletes the file or the directory at `path`, if there is one.
pub fn remove_output(path: &Path) -> Result<()> {
    if path.is_dir() {
        fs::remove_dir_all(path)?;
    } else if path.exists() {
        fs::remove_file(path)?;
    }
    Ok(())
}
