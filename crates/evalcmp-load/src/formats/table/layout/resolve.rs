//! Combines the user's mapping with the preset that the header shows.

use evalcmp_model::TableMapping;
use foldhash::HashSet;

use super::column_types::infer_column_types;
use super::header::{Header, NamedColumn};
use super::own_columns::is_export;
use super::plan::{CheckColumns, Layout, TablePlan};
use super::presets::Preset;
use super::suggestion::describe_unknown_table;
use crate::error::{LoadErrorCause, Result, TableError};
use crate::formats::table::cells::RowBatch;
use crate::redact;

/// Returns the evidence that `names` is the header and no title: the number of known columns in it.
pub(crate) fn rate_header(names: &[String], mapping: &TableMapping) -> usize {
    let header = Header::new(names);
    let columns = mapping.list_columns().into_iter();
    let mapped_count = columns.filter(|(_, name)| header.has_column(name)).count();
    mapped_count + usize::from(Preset::detect_preset(&header).is_some())
}

/// Resolves the columns of a table. `read_sample` returns its first rows, and is called only if types matter.
pub(crate) fn resolve_plan(
    header: &Header,
    mapping: &TableMapping,
    mut read_sample: impl FnMut() -> Result<Option<RowBatch>>,
) -> Result<TablePlan> {
    // The mapping is for the other run, since the columns of an export are fixed.
    if is_export(header) {
        return Ok(Preset::Evalcmp.create_plan(header, &[])?);
    }
    let mut plan = TablePlan::default();
    if !mapping.is_complete()
        && let Some(preset) = Preset::detect_preset(header)
    {
        let mut types = Vec::new();
        if preset.needs_column_types() {
            types = infer_column_types(read_sample()?.as_ref(), header.names.len());
        }
        plan = preset.create_plan(header, &types)?;
    }
    apply_mapping(&mut plan, header, mapping)?;

    let has_no_check = matches!(&plan.layout, Layout::Wide(checks) if checks.is_empty());
    if plan.case.is_empty() || has_no_check {
        let table = describe_unknown_table(header, read_sample()?.as_ref(), mapping);
        return Err(LoadErrorCause::from(TableError::UnknownColumns(Box::new(table))).into());
    }
    if let Layout::Wide(checks) | Layout::Mlflow { checks, .. } = &plan.layout {
        validate_check_names(checks)?;
    }
    if plan.get_record_columns().is_some() {
        plan.ignored_names = list_unused_names(&plan, header);
    }
    for (index, name) in header.names.iter().enumerate() {
        if redact::may_hold_credential(name) {
            let name = name.trim().to_owned();
            plan.sensitive.push(NamedColumn { name, index });
        }
    }
    Ok(plan)
}

/// Replaces each part of `plan` that `mapping` names.
fn apply_mapping(
    plan: &mut TablePlan,
    header: &Header,
    mapping: &TableMapping,
) -> Result<(), TableError> {
    for (setting, name) in mapping.list_columns() {
        if !header.has_column(name) {
            return Err(TableError::MissingColumn {
                setting,
                column: name.to_owned(),
                available_columns: header.names.to_vec(),
            });
        }
    }
    let find_columns = |names: &[String]| {
        header.find_named_columns(&Vec::from_iter(names.iter().map(String::as_str)))
    };
    let find_column = |name: &Option<String>| match name {
        Some(name) => header.find_column(name),
        None => Ok(None),
    };

    if !mapping.case_columns.is_empty() {
        let columns = find_columns(&mapping.case_columns)?;
        plan.case = columns.iter().map(|column| column.index).collect();
        plan.has_opaque_ids = false;
    }
    for (columns, names) in [
        (&mut plan.input, &mapping.input_columns[..]),
        (&mut plan.expected, &mapping.expected_columns),
        (&mut plan.output, mapping.output_column.as_slice()),
        (&mut plan.tags, &mapping.tag_columns),
    ] {
        if !names.is_empty() {
            *columns = find_columns(names)?;
        }
    }
    plan.group = find_column(&mapping.group_column)?.or(plan.group);
    plan.attempt = find_column(&mapping.attempt_column)?.or(plan.attempt);
    plan.error = find_column(&mapping.error_column)?.or(plan.error);

    let check_columns = find_columns(&mapping.check_columns)?;
    match (
        find_column(&mapping.metric_column)?,
        find_column(&mapping.value_column)?,
    ) {
        (None, None) if check_columns.is_empty() => release_mapped_columns(plan, header, mapping)?,
        (None, None) => plan.layout = Layout::Wide(select_checks(check_columns)),
        (Some(metric), Some(value)) if check_columns.is_empty() => {
            plan.layout = Layout::Long { metric, value };
        }
        _ => return Err(TableError::InvalidLayout),
    }
    Ok(())
}

/// Returns one check for each distinct column.
fn select_checks(columns: Vec<NamedColumn>) -> Vec<CheckColumns> {
    let mut seen_indices = HashSet::default();
    columns
        .iter()
        .filter(|column| seen_indices.insert(column.index))
        .map(|column| CheckColumns::new(column.name.trim(), column.index))
        .collect()
}

/// A column that `mapping` gives another role is neither a check of the preset nor ignored.
fn release_mapped_columns(
    plan: &mut TablePlan,
    header: &Header,
    mapping: &TableMapping,
) -> Result<(), TableError> {
    for (_, name) in mapping.list_columns() {
        let Some(index) = header.find_column(name)? else {
            continue;
        };
        plan.ignored_names
            .retain(|ignored| ignored != header.names[index].trim());
        if let Layout::Wide(checks) | Layout::Mlflow { checks, .. } = &mut plan.layout {
            checks.retain(|check| check.value != Some(index));
        }
    }
    Ok(())
}

fn validate_check_names(checks: &[CheckColumns]) -> Result<(), TableError> {
    let mut seen_names = HashSet::default();
    for check in checks {
        if !seen_names.insert(&check.name) {
            let column = check.name.clone();
            return Err(TableError::DuplicateColumn { column });
        }
    }
    Ok(())
}

fn list_unused_names(plan: &TablePlan, header: &Header) -> Vec<String> {
    let used_columns = plan.list_columns();
    (0..header.names.len())
        .filter(|index| used_columns.binary_search(index).is_err() && !header.is_row_index(*index))
        .map(|index| header.names[index].clone())
        .collect()
}
