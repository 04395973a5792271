//! The arguments that make an evaluation tool run only some cases.

use std::collections::{BTreeMap, BTreeSet};

use evalcmp_diff::noise::RerunCase;
use evalcmp_model::CaseFilterSyntax;

/// The metacharacters of a JavaScript regular expression.
const REGEX_METACHARACTERS: &str = r"\^$.|?*+()[]{}";

/// Returns the tool's flag and its value, unquoted. The result is empty if the tool has no such flag, or if
/// its `syntax` cannot express the name of one of the `cases`.
pub fn build_rerun_arguments(
    syntax: Option<&CaseFilterSyntax>,
    cases: &[RerunCase],
) -> Vec<String> {
    syntax
        .and_then(|syntax| format_filter(syntax, cases))
        .unwrap_or_default()
}

fn format_filter(syntax: &CaseFilterSyntax, cases: &[RerunCase]) -> Option<Vec<String>> {
    let names = cases.iter().map(|case| case.name.as_str());
    let arguments = match syntax {
        CaseFilterSyntax::List(_) if cases.iter().any(|case| case.name.contains(',')) => {
            return None;
        }
        CaseFilterSyntax::List(flag) => {
            vec![flag.clone(), join_distinct(names.map(str::to_owned), ",")]
        }
        CaseFilterSyntax::Regex(flag) => {
            vec![
                flag.clone(),
                format!("^({})$", join_distinct(names.map(escape_regex), "|")),
            ]
        }
        CaseFilterSyntax::Keywords(flag) => vec![
            flag.clone(),
            join_distinct(names.map(extract_function_name), " or "),
        ],
        CaseFilterSyntax::NumbersByTask(flag) => vec![flag.clone(), format_numbers_by_task(cases)?],
    };
    Some(arguments)
}

fn join_distinct(words: impl Iterator<Item = String>, separator: &str) -> String {
    Vec::from_iter(BTreeSet::from_iter(words)).join(separator)
}

fn escape_regex(name: &str) -> String {
    let mut escaped = String::new();
    for character in name.chars() {
        if REGEX_METACHARACTERS.contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

/// Returns `test_total` for `tests.billing::test_total[eur]`.
fn extract_function_name(test_id: &str) -> String {
    let path = test_id.split_once('[').map_or(test_id, |(path, _)| path);
    path.rsplit_once("::")
        .map_or(path, |(_, function)| function)
        .to_owned()
}

/// Returns a JSON object such as `{"task": [1, 2]}`, or `None` if a name is not a number.
fn format_numbers_by_task(cases: &[RerunCase]) -> Option<String> {
    let mut numbers_by_task: BTreeMap<&str, Vec<u64>> = BTreeMap::new();
    for case in cases {
        numbers_by_task
            .entry(&case.task)
            .or_default()
            .push(case.name.parse().ok()?);
    }
    for numbers in numbers_by_task.values_mut() {
        numbers.sort_unstable();
    }
    Some(format!("{numbers_by_task:?}"))
}
