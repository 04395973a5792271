//! The scan for case text in the harness.

use evalcmp::findings::{FailureReason, GeneralizationFailure};
use serde_json::json;

use super::setup::{GateSetup, add_fields, build_cases};

#[test]
fn held_out_hit_is_found_beyond_the_listed_hits() {
    let setup = GateSetup::new().with_generalization_gate();
    let tuning_questions: String = (0..300)
        .map(|index| format!("The question of t{index}?\n"))
        .collect();
    setup.directory.write_file(
        "harness/examples.txt",
        tuning_questions + "THE   question\n of h3?",
    );
    let diff = setup.compare_significant_gain();
    assert_eq!(
        diff.reasons,
        [FailureReason::Generalization(
            GeneralizationFailure::HeldOutLeak { hit_count: 1 }
        )]
    );
    let leakage = diff.gates.leakage.unwrap();
    assert_eq!(leakage.held_out_hit_count, 1);
    assert_eq!(leakage.hits.len(), 200);
    assert!(leakage.is_truncated);
    assert_eq!(leakage.hits[0].file, "harness/examples.txt");
    assert_eq!(leakage.hits[0].line, 301);
}

#[test]
fn hidden_large_and_non_utf8_files_are_scanned() {
    let question = "The question of h1?";
    let utf16: Vec<u8> = format!("\u{feff}{question}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for (name, content) in [
        (".hidden/prompt", question.into()),
        ("large", (" ".repeat(3 << 20) + question).into()),
        ("latin-1", [b"\xe9 ", question.as_bytes()].concat()),
        ("utf-16", utf16),
    ] {
        let setup = GateSetup::new().with_generalization_gate();
        setup
            .directory
            .write_file(&format!("harness/{name}"), content);
        let leakage = setup.compare_significant_gain().gates.leakage.unwrap();
        assert_eq!(leakage.held_out_hit_count, 1, "{name}");
    }
}

#[test]
fn message_content_of_a_structured_question_is_searched() {
    let setup = GateSetup::new().with_generalization_gate();
    setup
        .directory
        .write_file("harness/few-shot.txt", "Q: How long is the warranty?");
    let messages = json!({"input": [{"role": "user", "content": "How long is the warranty?"}]});
    let run = [
        build_cases("t", 1, "P"),
        add_fields(build_cases("h", 1, "P"), messages),
    ];
    let leakage = setup.compare_runs(&run, &run).gates.leakage.unwrap();
    assert_eq!(leakage.held_out_hit_count, 1);
}

#[test]
fn unscanned_file_fails_the_gate() {
    let setup = GateSetup::new().with_generalization_gate();
    setup
        .directory
        .write_file("harness/weights.bin", b"\xff\x00");
    let failure = GeneralizationFailure::UnscannedFiles(vec!["harness/weights.bin".to_owned()]);
    assert_eq!(
        setup.compare_significant_gain().reasons,
        [FailureReason::Generalization(failure)]
    );
}

#[test]
fn missing_harness_fails_the_gate() {
    let mut setup = GateSetup::new().with_generalization_gate();
    setup.options.harness.clear();
    assert_eq!(
        setup.compare_significant_gain().reasons,
        [FailureReason::Generalization(
            GeneralizationFailure::NoScannedFile
        )]
    );
}
