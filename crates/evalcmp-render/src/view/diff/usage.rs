//! The "Usage" section: tokens, cost and time, and the cost gate.

use evalcmp_diff::Diff;
use evalcmp_diff::gates::CostGate;
use evalcmp_diff::summary::{MetricUsage, get_metric_name};
use evalcmp_model::Metric;
use evalcmp_model::text::{format_count, format_decimal};

use crate::document::{Line, Table, TableBuilder, Visibility};
use crate::messages::describe_cost_failure;
use crate::number_format::format_incomparable_clause;
use crate::view::section::Section;

/// A mean of at least this is rounded to an integer.
const MIN_ROUNDED_MEAN: f64 = 100.0;

pub(super) fn build_usage_section(diff: &Diff) -> Section<'_> {
    let mut section = Section::new("Usage");
    if let Some(gate) = &diff.gates.cost {
        // The lines below the verdict already describe a failed gate.
        let visibility = if gate.passed {
            Visibility::All
        } else {
            Visibility::ExceptTerminal
        };
        section.add_paragraph(visibility, describe_cost_gate(gate));
    }
    let usage = &diff.usage;
    if usage.metrics.is_empty() {
        return section;
    }
    let metrics = Line::join(", ", usage.metrics.iter().map(describe_metric));
    section.add_paragraph(
        Visibility::TerminalOnly,
        Line::from_text("Per attempt: ").with_line(metrics),
    );
    section.add_table(
        Visibility::ExceptTerminal,
        build_usage_table(&usage.metrics),
    );
    let method = format!(
        "Means over {}, averaged within each case first{}.",
        format_count(usage.case_count, "case"),
        format_incomparable_clause(usage.omitted_case_count, "case")
    );
    section.add_paragraph(Visibility::ExceptTerminal, Line::from_text(method));
    section
}

fn describe_cost_gate(gate: &CostGate) -> Line<'_> {
    if !gate.passed {
        return describe_cost_failure(gate.metric, gate.ratio, gate.max_ratio);
    }
    Line::from_text("The cost gate holds: ")
        .with_code(get_metric_name(gate.metric))
        .with_text(format!(
            " per attempt is {} times the baseline's, and may be {}.",
            format_mean(gate.ratio),
            gate.max_ratio
        ))
}

fn describe_metric(usage: &MetricUsage) -> Line<'static> {
    Line::from_text(format!(
        "{} {} → {}",
        get_metric_label(usage.metric),
        format_mean(usage.baseline.mean),
        format_mean(usage.current.mean)
    ))
    .with_text_if(!usage.is_complete, " (partly recorded)")
}

fn build_usage_table(metrics: &[MetricUsage]) -> Table<'_> {
    TableBuilder::from_slice(metrics)
        .with_column("Per attempt", |usage| {
            Line::from_text(get_metric_label(usage.metric))
        })
        .with_column("Baseline", |usage| {
            Line::from_text(format_mean(usage.baseline.mean))
        })
        .with_column("Current", |usage| {
            Line::from_text(format_mean(usage.current.mean))
        })
        .with_column("Ratio", |usage| {
            Line::from_optional_text(usage.ratio.map(|ratio| format!("{ratio:.2}×")))
        })
        .with_column("Recorded on", build_coverage_cell)
        .build()
}

fn build_coverage_cell(usage: &MetricUsage) -> Line<'_> {
    if usage.is_complete {
        return Line::from_text("every attempt");
    }
    Line::from_text(format!(
        "{}/{} and {}/{} attempts",
        usage.baseline.reported_count,
        usage.baseline.trial_count,
        usage.current.reported_count,
        usage.current.trial_count
    ))
}

fn format_mean(mean: Option<f64>) -> String {
    match mean {
        None => "unknown".to_owned(),
        Some(mean) if mean >= MIN_ROUNDED_MEAN => format_decimal(mean.round()),
        Some(mean) => format_decimal(mean),
    }
}

fn get_metric_label(metric: Metric) -> &'static str {
    match metric {
        Metric::Cost => "cost",
        Metric::Tokens => "tokens",
        Metric::Turns => "turns",
        Metric::ToolCalls => "tool calls",
        Metric::Messages => "messages",
        Metric::ErrorRetries => "error retries",
        Metric::Duration => "seconds",
    }
}
