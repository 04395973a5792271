//! The "Case attributes" section: triggering rates, expected changes and impact.

use std::collections::BTreeMap;

use evalcmp_diff::Diff;
use evalcmp_diff::gates::{Action, ExpectedChanges, Impact, ImpactedChange, TriggerRates};
use evalcmp_model::Paired;

use crate::document::{Line, Table, TableBuilder, Visibility};
use crate::view::cells::{build_case_and_check_cell, build_rate_change_cell};
use crate::view::section::Section;

pub(super) fn build_attributes_section(diff: &Diff) -> Section<'_> {
    let mut section = Section::new("Case attributes");
    let Some(attributes) = &diff.gates.attributes else {
        return section;
    };
    let mut lines = Vec::new();
    if let Some(behavior) = &attributes.behavior {
        lines.extend(describe_triggering(behavior, Action::Act));
        lines.extend(describe_triggering(behavior, Action::Abstain));
    }
    if let Some(expected_changes) = &attributes.expected_changes {
        lines.extend(describe_expected_changes(expected_changes));
    }
    section.add_list(Visibility::All, lines);
    section.add_table(
        Visibility::All,
        build_impact_table(&attributes.blocking_by_impact),
    );
    section
}

fn describe_triggering(
    behavior: &Paired<BTreeMap<Action, TriggerRates>>,
    expected_action: Action,
) -> Option<Line<'static>> {
    let sides = Paired::new(
        behavior.baseline.get(&expected_action)?,
        behavior.current.get(&expected_action)?,
    );
    let rates = sides.map(|side| side.undertrigger_rate.or(side.overtrigger_rate));
    let title = match expected_action {
        Action::Act => "Undertriggering: ",
        Action::Abstain => "Overtriggering: ",
    };
    Some(Line::from_text(title).with_line(build_rate_change_cell(rates)))
}

fn describe_expected_changes(expected_changes: &ExpectedChanges) -> Vec<Line<'static>> {
    let fail_to_pass = &expected_changes.fail_to_pass;
    let pass_to_pass = &expected_changes.pass_to_pass;
    let mut lines = vec![Line::from_text(format!(
        "Fail-to-pass: {} of {} fixed. Pass-to-pass: {} of {} pass.",
        fail_to_pass.resolved.len(),
        fail_to_pass.case_count,
        pass_to_pass.case_count - pass_to_pass.not_passing.len(),
        pass_to_pass.case_count
    ))];
    let case_lists = [
        ("Not shown to be fixed", &fail_to_pass.unresolved),
        (
            "Already passing in the baseline",
            &fail_to_pass.already_passing_on_baseline,
        ),
        ("Should pass but does not", &pass_to_pass.not_passing),
    ];
    for (title, cases) in case_lists {
        if !cases.is_empty() {
            lines.push(Line::from_list_sentence(format!("{title}: "), cases));
        }
    }
    lines
}

fn build_impact_table(changes: &[ImpactedChange]) -> Table<'_> {
    TableBuilder::from_slice(changes)
        .with_label("Blocking changes by impact")
        .with_column("Impact", |change| {
            Line::from_optional_text(change.impact.map(get_impact_name))
        })
        .with_column("Owner", |change| {
            Line::from_optional_code(change.owner.as_ref())
        })
        .with_column("Case / check", |change| {
            build_case_and_check_cell(&change.case_id, &change.check)
        })
        .with_column("Finding", |change| Line::from_text(change.kind.as_words()))
        .build()
}

fn get_impact_name(impact: Impact) -> &'static str {
    match impact {
        Impact::Critical => "critical",
        Impact::High => "high",
        Impact::Normal => "normal",
        Impact::Low => "low",
    }
}
