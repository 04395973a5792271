//! A loader for another tool's format, here a subset of the Test Anything Protocol (TAP). It uses only the public
//! builder, and gets pairing, statistics and every report.
//!
//!     cargo run -p evalcmp --example custom_loader

use std::io::Write;

use evalcmp::model::{CheckSpec, Lapse};
use evalcmp::{Attempt, Policy, Run};

const BASELINE: &str = "1..3\nok 1 - greets\nok 2 - refunds\nnot ok 3 - escalates\n";
const CURRENT: &str =
    "1..3\nok 1 - greets\nok 2 - refunds # SKIP no sandbox\nBail out! out of credit\n";

fn parse_tap(tap: &str) -> Run {
    let check = CheckSpec::new("ok");
    let mut builder = Run::builder();
    builder.info().format = "tap".to_owned();
    for line in tap.lines() {
        // Record an early stop and each skip, so that missing results cannot look like an improvement.
        if let Some(reason) = line.strip_prefix("Bail out! ") {
            builder.info().unfinished = Some(reason.to_owned());
        } else if let Some((status, description)) = line.split_once(" - ") {
            if let Some((name, reason)) = description.split_once(" # SKIP ") {
                builder.case(name).lapse(Lapse::skip(reason));
            } else {
                let attempt = Attempt::verdict(status.starts_with("ok"));
                builder.case(description).record(&check, attempt);
            }
        }
    }
    builder.finish()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let baseline = parse_tap(BASELINE);
    let current = parse_tap(CURRENT);
    let diff = evalcmp::compare(&baseline, &current, &Policy::default())?;
    std::io::stdout().write_all(evalcmp::summary(&diff).as_bytes())?;
    Ok(())
}
