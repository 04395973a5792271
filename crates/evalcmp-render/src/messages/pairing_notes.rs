//! Sentences about how two runs were paired.

use evalcmp_diff::{Examples, PairingNote};
use evalcmp_model::Paired;

use crate::document::Line;

pub(crate) fn describe_pairing_note(note: &PairingNote) -> Line<'static> {
    match note {
        PairingNote::AmbiguousAxis { axis } => Line::from_text("Several values of ")
            .with_quote(axis)
            .with_text(
                " changed at once and cannot be paired. Give each a label that stays the same.",
            ),
        PairingNote::AxisValueChanged { axis, values } => {
            Line::from_text(format!("Under test: {axis} "))
                .with_line(describe_axis_value(&values.baseline))
                .with_text(" is compared with ")
                .with_line(describe_axis_value(&values.current))
                .with_text(".")
        }
        PairingNote::RenamedCases(renames) => {
            describe_examples("Cases renamed or renumbered", renames, format_rename)
        }
        PairingNote::RenamedChecks(renames) => {
            describe_examples("Checks renamed", renames, format_rename)
        }
        PairingNote::ExcludedCases { case_count } => Line::from_text("Cases left out by ")
            .with_code("only")
            .with_text(", ")
            .with_code("exclude")
            .with_text(" and ")
            .with_code("where")
            .with_text(format!(": {case_count}.")),
        PairingNote::IgnoredEdits { check_count } => Line::from_text(format!(
            "Checks compared across an ignored edit: {check_count}."
        )),
        PairingNote::NoFingerprints => Line::from_text(
            "These runs have no fingerprints, so an edited case or a weakened check cannot be seen, \
             and a renamed one is removed plus added.",
        ),
    }
}

/// Returns a sentence such as ``Checks renamed (5), such as `a → b`.``
pub(super) fn describe_examples<T>(
    title: &str,
    examples: &Examples<T>,
    format_example: impl Fn(&T) -> String,
) -> Line<'static> {
    let connector = if examples.count > examples.first.len() {
        ", such as"
    } else {
        ":"
    };
    Line::from_text(format!("{title} ({}){connector} ", examples.count))
        .with_quote_list(examples.first.iter().map(format_example))
        .with_text(".")
}

fn describe_axis_value(value: &str) -> Line<'static> {
    if value.is_empty() {
        Line::from_text("none")
    } else {
        Line::default().with_quote(value)
    }
}

fn format_rename(names: &Paired<String>) -> String {
    format!("{} → {}", names.baseline, names.current)
}
