//! The "Generalization" section: the held-out split and the leak scan.

use evalcmp_diff::Diff;
use evalcmp_diff::gates::{
    Generalization, GeneralizationState, LeakHit, Leakage, PartitionKind, PartitionSide, TextRole,
};
use evalcmp_model::text::format_count;

use crate::document::{Line, Table, TableBuilder, Visibility};
use crate::messages::describe_generalization_state;
use crate::number_format::{
    format_case_count, format_pass_rate, format_points, format_points_interval,
};
use crate::view::section::Section;

pub(super) fn build_generalization_section(diff: &Diff) -> Section<'_> {
    let mut section = Section::new("Generalization");
    if let Some(generalization) = &diff.gates.generalization {
        let state = Line::from_code(get_state_name(generalization.state))
            .with_text(": ")
            .with_text(describe_generalization_state(generalization.state));
        section.add_paragraph(Visibility::All, state);
        section.add_table(
            Visibility::ExceptTerminal,
            build_partition_table(generalization),
        );
    }
    if let Some(leakage) = &diff.gates.leakage {
        section.add_paragraph(Visibility::All, describe_leak_scan(leakage));
        section.add_table(Visibility::All, build_leak_table(&leakage.hits));
    }
    section
}

fn get_state_name(state: GeneralizationState) -> &'static str {
    match state {
        GeneralizationState::HeldOutRegressions => "held_out_regressions",
        GeneralizationState::Generalizes => "generalizes",
        GeneralizationState::OverfittingSignal => "overfitting_signal",
        GeneralizationState::HeldOutGainWithinNoise => "held_out_gain_within_noise",
        GeneralizationState::NoMeasurableGain => "no_measurable_gain",
    }
}

fn build_partition_table(generalization: &Generalization) -> Table<'_> {
    TableBuilder::from_vec(vec![
        ("Tuning", &generalization.tuning),
        ("Held out", &generalization.held_out),
    ])
    .with_column("Part", |(name, _)| Line::from_text(name))
    .with_column("Cases", |(_, partition)| {
        Line::from_text(format_case_count(
            partition.case_count,
            partition.omitted_case_count,
        ))
    })
    .with_column("Baseline", |(_, partition)| {
        build_partition_rate_cell(&partition.baseline)
    })
    .with_column("Current", |(_, partition)| {
        build_partition_rate_cell(&partition.current)
    })
    .with_column("Change in points", |(_, partition)| {
        Line::from_optional_text(partition.delta.map(format_points))
    })
    .with_column("95% interval", |(_, partition)| {
        Line::from_optional_text(partition.interval_95.map(format_points_interval))
    })
    .with_column("Blocking", |(_, partition)| {
        Line::from_number(partition.blocking_change_count)
    })
    .without_empty_columns()
    .build()
}

fn build_partition_rate_cell(side: &PartitionSide) -> Line<'static> {
    Line::from_optional_text(
        side.pass_rate
            .map(|rate| format_pass_rate(rate, side.pass_count, side.verdict_count)),
    )
}

fn describe_leak_scan(leakage: &Leakage) -> Line<'static> {
    Line::from_text(format!(
        "Leak scan of {}: {}, {} of them from held-out cases.",
        format_count(leakage.scanned_files.len(), "file"),
        format_count(leakage.hit_count, "hit"),
        leakage.held_out_hit_count
    ))
}

fn build_leak_table(hits: &[LeakHit]) -> Table<'_> {
    TableBuilder::from_slice(hits)
        .with_label("Leaked case text")
        .with_column("Leaked case", |hit| Line::from_code(&hit.case_id))
        .with_column("Part", |hit| {
            Line::from_optional_text(hit.partition.map(|partition| match partition {
                PartitionKind::HeldOut => "held out",
                PartitionKind::Tuning => "tuning",
            }))
        })
        .with_column("Location", |hit| {
            Line::from_code(format!("{}:{}", hit.file, hit.line))
        })
        .with_column("Text", build_leaked_text_cell)
        .build()
}

fn build_leaked_text_cell(hit: &LeakHit) -> Line<'_> {
    let role = Line::from_text(match hit.role {
        TextRole::Input => "input",
        TextRole::Expected => "expected",
    });
    if hit.text.is_empty() {
        return role;
    }
    role.with_text(" ").with_code(&hit.text)
}
