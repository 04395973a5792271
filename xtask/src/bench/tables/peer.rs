//! `diff --json` against evalarc, DuckDB or Polars.

use std::path::absolute;

use anyhow::Result;
use evalcmp_load::compute_file_digest;

use crate::bench::peers::{Peer, install_peers};
use crate::bench::session::Session;
use crate::workspace::get_workspace_root;

pub fn print_peer_table(session: &Session) -> Result<()> {
    let default_environment = get_workspace_root().join("target/bench-peers");
    let environment = absolute(
        session
            .args
            .peer_environment
            .as_ref()
            .unwrap_or(&default_environment),
    )?;
    install_peers(&environment)?;
    session.print_header(
        "Input | MB a side | `diff --json` | Peer | Peer's time and memory | Time ratio | Memory ratio | Hashing s",
    );
    for pair in session.list_peer_pairs()? {
        let job = pair.build_json_job("");
        let peer = Peer::from_pair(&pair, &environment);
        let programs = [(&*session.binary, &job), (&*peer.program, &peer.job)];
        let [evalcmp, peer_measurement] = session.measure_programs(programs, &pair.directory)?;
        println!(
            "| {} | {:.0} | {evalcmp} | {} | {peer_measurement} | {:.1}× | {:.1}× | {:.3} |",
            pair.name,
            pair.measure_megabytes()?,
            peer.name,
            peer_measurement.wall_seconds / evalcmp.wall_seconds,
            peer_measurement.peak_mebibytes / evalcmp.peak_mebibytes,
            session.measure_on_both_files(&pair, compute_file_digest)?,
        );
    }
    Ok(())
}
