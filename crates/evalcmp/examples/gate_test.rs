//! A `#[test]` that compares against a committed snapshot, and fails with the text report.
//!
//!     cargo test -p evalcmp --example gate_test    # runs the gate
//!     cargo run -p evalcmp --example gate_test     # saves the current results as the baseline

use evalcmp::{Attempt, Run};

const BASELINE_PATH: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/examples/gate_test.baseline.jsonl"
);

/// The system under test.
fn create_slug(title: &str) -> String {
    let title = title.to_lowercase();
    let words: Vec<&str> = title
        .split(|character: char| !character.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    words.join("-")
}

fn run_evaluation() -> Run {
    let mut builder = Run::builder();
    for (title, expected) in [
        ("Hello, World", "hello-world"),
        ("C++ in 2 days", "c-in-2-days"),
        ("Café", "cafe"),
    ] {
        let output = create_slug(title);
        let attempt = Attempt::verdict(output == expected).with_evidence(output);
        builder.record(title, "exact", attempt);
    }
    builder.finish()
}

fn main() -> Result<(), evalcmp::Error> {
    evalcmp::save_snapshot(&run_evaluation(), BASELINE_PATH)
}

#[test]
fn current_run_passes_the_gate() -> Result<(), evalcmp::Error> {
    let policy = evalcmp::Policy::default();
    let baseline = evalcmp::load(BASELINE_PATH, &policy)?;
    let diff = evalcmp::compare(&baseline, &run_evaluation(), &policy)?;
    assert!(diff.passed(), "\n{}", evalcmp::summary(&diff));
    Ok(())
}
