//! The "Requirements" section: the floors and the improvement gate.

use evalcmp_diff::Diff;
use evalcmp_diff::gates::Floor;
use evalcmp_model::text::format_decimal;

use crate::document::{Line, Status, TableBuilder, Visibility};
use crate::messages::{describe_improvement, get_floor_setting};
use crate::view::section::Section;

pub(super) fn build_requirements_section(diff: &Diff) -> Section<'_> {
    let mut section = Section::new("Requirements");
    // The lines below the verdict already describe a failure.
    if let Some(improvement) = &diff.gates.improvement
        && improvement.is_passed()
    {
        section.add_paragraph(Visibility::All, describe_improvement(improvement));
    }
    let floors = TableBuilder::from_slice(&diff.gates.floors)
        .with_column("Floor", build_status_cell)
        .with_column("Check", |floor| Line::from_code(&floor.check))
        .with_column("Setting", |floor| {
            Line::from_code(format!(
                "{} = {}",
                get_floor_setting(floor.measure),
                floor.minimum
            ))
        })
        .with_column("Current", |floor| {
            Line::from_optional_text(floor.value.map(format_decimal))
        })
        .with_column("Cases", |floor| Line::from_number(floor.case_count))
        .with_column("Missing attempts", |floor| {
            Line::from_number(floor.missing_attempt_count)
        })
        .build();
    section.add_table(Visibility::All, floors);
    section
}

fn build_status_cell<'a>(floor: &Floor) -> Line<'a> {
    if floor.is_passed() {
        Line::from_status(Status::Success, "passed")
    } else {
        Line::from_status(Status::Failure, "failed")
    }
}
