//! The "Summary" section: the number of checks of each kind, and the change in pass rate.

use evalcmp_diff::summary::{CheckDifference, Estimate, Interval, PairedDifference};
use evalcmp_diff::{Diff, Kind};
use evalcmp_model::text::format_count;

use crate::document::{Graphic, Line, Table, TableBuilder, Visibility};
use crate::messages::describe_pairing_note;
use crate::number_format::{format_incomparable_clause, format_points, format_points_interval};
use crate::view::cells::get_kind_status;
use crate::view::section::{Block, Section};

#[derive(Clone, Copy)]
struct KindCount {
    kind: Kind,
    check_count: usize,
}

#[derive(Clone, Copy)]
struct DifferenceRow<'a> {
    /// `None` for the estimate over all checks.
    check: Option<&'a str>,
    estimate: &'a Estimate,
}

pub(super) fn build_summary_section(diff: &Diff) -> Section<'_> {
    let kind_counts: Vec<KindCount> = diff
        .counts
        .iter()
        .map(|(kind, check_count)| KindCount { kind, check_count })
        .filter(|row| row.check_count > 0)
        .collect();
    let mut section = Section::new("Summary");
    section.add_paragraph(Visibility::ExceptHtml, describe_kind_counts(&kind_counts));
    if let Some(difference) = &diff.difference {
        section.add_paragraph(Visibility::All, describe_difference(difference));
        let checks = list_checks_by_severity(difference);
        let omitted_checks = describe_omitted_checks(difference, checks.len());
        section.add_table(
            Visibility::HtmlOnly,
            build_difference_table(difference, checks),
        );
        section.add_block(Visibility::HtmlOnly, Block::Footnote(omitted_checks));
    }
    section.add_table(Visibility::HtmlOnly, build_kind_table(kind_counts));
    section.add_list(
        Visibility::All,
        diff.notes.iter().map(describe_pairing_note).collect(),
    );
    section
}

fn describe_kind_counts(kind_counts: &[KindCount]) -> Line<'static> {
    let parts: Vec<String> = kind_counts
        .iter()
        .map(|row| format!("{} {}", row.check_count, row.kind))
        .collect();
    Line::from_text(format!("Checks: {}.", parts.join(", ")))
}

fn build_kind_table<'a>(kind_counts: Vec<KindCount>) -> Table<'a> {
    // The unchanged checks have no bar, because their count would flatten all the others.
    let max_count = kind_counts
        .iter()
        .filter(|row| row.kind != Kind::Unchanged)
        .map(|row| row.check_count)
        .max()
        .unwrap_or(1);
    TableBuilder::from_vec(kind_counts)
        .with_label("Where the checks moved")
        .with_column("Kind", |row| {
            Line::from_status(get_kind_status(row.kind), row.kind.as_words())
        })
        .with_column("Checks", |row| Line::from_number(row.check_count))
        .with_column("Compared", move |row| {
            if row.kind == Kind::Unchanged {
                return Line::default();
            }
            Line::from_graphic(Graphic::Bar {
                status: get_kind_status(row.kind),
                fraction: row.check_count as f64 / max_count as f64,
            })
        })
        .build()
}

fn describe_difference(difference: &PairedDifference) -> Line<'static> {
    let estimate = &difference.overall;
    Line::from_text(format!(
        "Pass rate: {} points over {} (95% interval {}){}.",
        format_points(estimate.mean),
        format_count(estimate.case_count, "paired case"),
        format_points_interval(estimate.interval_95),
        format_incomparable_clause(difference.omitted_check_count, "check")
    ))
}

/// Lists the check names with the largest decrease first. A name with one case is left to the findings.
fn list_checks_by_severity(difference: &PairedDifference) -> Vec<&CheckDifference> {
    if difference.check_name_count == 1 {
        return Vec::new();
    }
    let mut checks = Vec::from_iter(&difference.by_check);
    checks.retain(|check| check.estimate.case_count > 1);
    checks.sort_by(|first, second| first.estimate.mean.total_cmp(&second.estimate.mean));
    checks
}

fn describe_omitted_checks(difference: &PairedDifference, listed_count: usize) -> Line<'static> {
    let omitted_count = difference.check_name_count - listed_count;
    if difference.check_name_count == 1 || omitted_count == 0 {
        return Line::default();
    }
    Line::from_text(format!(
        "The table omits {} with a single case or past its first 50 names. Changed checks lists their findings.",
        format_count(omitted_count, "check name")
    ))
}

fn build_difference_table<'a>(
    difference: &'a PairedDifference,
    checks: Vec<&'a CheckDifference>,
) -> Table<'a> {
    let mut rows = vec![DifferenceRow {
        check: None,
        estimate: &difference.overall,
    }];
    for check in checks {
        rows.push(DifferenceRow {
            check: Some(&check.check),
            estimate: &check.estimate,
        });
    }
    TableBuilder::from_vec(rows)
        .with_label("Change in pass rate")
        .with_column("Pass rate of", |row| {
            row.check
                .map_or_else(|| Line::from_text("All checks"), Line::from_code)
        })
        .with_column("Change in points", |row| {
            Line::from_text(format_points(row.estimate.mean))
        })
        .with_column("95% interval", |row| {
            Line::from_text(format_points_interval(row.estimate.interval_95))
        })
        .with_column("Cases", |row| Line::from_number(row.estimate.case_count))
        .with_column("From -100 to +100", |row| {
            let Interval { lower, upper } = row.estimate.interval_95;
            Line::from_graphic(Graphic::Interval {
                lower,
                mean: row.estimate.mean,
                upper,
            })
        })
        .build()
}
