//! `snapshot` on one thread against all cores, and `diff --output` against `diff --json`.

use std::fs::File;
use std::io;
use std::path::Path;

use anyhow::Result;
use evalcmp_load::search_file;

use crate::bench::job::Job;
use crate::bench::session::Session;
use crate::bench::timer::remove_output;

pub fn print_scaling_table(session: &Session) -> Result<()> {
    session.print_header(
        "Input | `snapshot` s, one thread | All cores | Speed-up | `--json` s | `--output` s | Copying s | Search s | Net ratio",
    );
    for pair in session.list_peer_pairs()? {
        let parallel_job = Job::new(&format!("snapshot {}", pair.run_names.baseline))
            .with_text("evalcmp_snapshot");
        let mut serial_job = parallel_job.clone();
        serial_job.thread_count = Some(1);
        let jobs = [
            serial_job,
            parallel_job,
            pair.build_json_job(""),
            pair.build_report_job("report"),
        ];
        let programs = jobs.each_ref().map(|job| (&*session.binary, job));
        let [serial, parallel, json, report] = session
            .measure_programs(programs, &pair.directory)?
            .map(|measurement| measurement.wall_seconds);
        remove_output(&pair.directory.join("report"))?;
        let copy = session.measure_on_both_files(&pair, |path| copy_file(path, &pair.directory))?;
        let search = session.measure_on_both_files(&pair, search_file)?;
        println!(
            "| {} | {serial:.3} | {parallel:.3} | {:.1}× | {json:.3} | {report:.3} | {copy:.3} | {search:.3} | {:.1}× |",
            pair.name,
            serial / parallel,
            (report - copy - search) / json,
        );
    }
    Ok(())
}

/// Copies the file at `path` into `directory` and syncs the copy, as `--output` must.
fn copy_file(path: &Path, directory: &Path) -> io::Result<()> {
    let mut copy = tempfile::tempfile_in(directory)?;
    io::copy(&mut File::open(path)?, &mut copy)?;
    copy.sync_all()
}
