//! Redaction never changes a kind, a count or the result of `verify`.

use evalcmp::{Comparison, Diff, InputStorage, Kind};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::support::{SECRET, Workspace, create_report_options};

/// The spellings of a name or a label, in which `@` stands for its distinguishing value.
const TEMPLATES: [&str; 5] = [
    "@",
    "t[token=@]",
    "login password: @",
    "redis://:@\u{1}cache",
    "a long description that reaches the limit at which a label is truncated, so that the value is cut in the middle: @",
];

/// One attempt. Its names and its label are indexes of values.
#[derive(Clone, Debug)]
struct Row {
    case_index: usize,
    check_index: usize,
    label_index: usize,
    passed: bool,
    /// The field name and the index of a value that the row declares to be a secret.
    declared_secret: Option<(&'static str, usize)>,
}

fn generate_rows() -> impl Strategy<Value = Vec<Row>> {
    let field_name = prop::sample::select(&["password", "api_key", "team_key", "answer_key"][..]);
    let declared_secret = prop::option::weighted(0.3, (field_name, 0..4usize));
    let fields = (
        0..4usize,
        0..2usize,
        0..3usize,
        any::<bool>(),
        declared_secret,
    );
    let row = fields.prop_map(
        |(case_index, check_index, label_index, passed, declared_secret)| Row {
            case_index,
            check_index,
            label_index,
            passed,
            declared_secret,
        },
    );
    prop::collection::vec(row, 1..10)
}

/// Formats `rows` in the evalcmp format. A secret is declared in evidence, which no fingerprint covers.
fn format_records(
    rows: &[Row],
    format_value: impl Fn(usize) -> String,
    has_secrets: bool,
) -> String {
    let mut records = String::new();
    for row in rows {
        let mut record = json!({
            "case": format_value(row.case_index),
            "check": format_value(row.check_index),
            "evidence": "graded",
        });
        if row.check_index == 0 {
            record["passed"] = row.passed.into();
        } else {
            record["label"] = format_value(row.label_index).into();
        }
        if let Some((field_name, index)) = row.declared_secret
            && has_secrets
        {
            record["evidence"] = Value::from(format!("{{'{field_name}': '{index}{SECRET}'}}"));
        }
        records += &format!("{record}\n");
    }
    records
}

fn list_sorted_kinds(diff: &Diff) -> Vec<Kind> {
    let mut kinds: Vec<Kind> = diff.changes.iter().map(|change| change.kind).collect();
    kinds.sort();
    kinds
}

proptest! {
    #![proptest_config(Config {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::with_cases(128)
    })]

    #[test]
    fn runs_with_secrets_compare_like_runs_with_plain_names(
        baseline_rows in generate_rows(),
        current_rows in generate_rows(),
        template in prop::sample::select(&TEMPLATES[..]),
        inputs in prop::sample::select(&[InputStorage::Copy, InputStorage::Snapshot][..]),
    ) {
        let workspace = Workspace::new();
        let mut options = create_report_options();
        options.input_storage = inputs;
        let compare_rows = |has_secrets: bool| {
            let format_value = |index: usize| {
                if !has_secrets {
                    return format!("plain {index}");
                }
                template.replace('@', &format!("{index}{SECRET}")).replace('\u{1}', "@")
            };
            let baseline = format_records(&baseline_rows, format_value, has_secrets);
            let current = format_records(&current_rows, format_value, has_secrets);
            Comparison::from_files(
                workspace.write_file("baseline.jsonl", baseline),
                workspace.write_file("current.jsonl", current),
                &options,
            )
        };
        let Ok(expected) = compare_rows(false).map(Comparison::into_diff) else {
            prop_assert!(compare_rows(true).is_err());
            return Ok(());
        };
        let comparison = compare_rows(true).unwrap();
        let actual = comparison.diff();
        prop_assert_eq!(list_sorted_kinds(actual), list_sorted_kinds(&expected));
        prop_assert_eq!(&actual.counts, &expected.counts);
        prop_assert_eq!(actual.passed(), expected.passed());
        let report_text = workspace.write_report(&comparison);
        // An answer key is no secret, and a bare value is one only where a row declares it.
        let mut all_rows = baseline_rows.iter().chain(&current_rows);
        let has_answer_key = all_rows.any(|row| matches!(row.declared_secret, Some(("answer_key", _))));
        if TEMPLATES[1..4].contains(&template) && !has_answer_key {
            prop_assert!(!report_text.contains(SECRET));
        }
    }
}
