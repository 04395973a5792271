//! Adds decoded batches to a run, in input order.

use compact_str::CompactString;
use evalcmp_model::{
    Case, CaseBuilder, CaseKey, CaseText, Group, GroupId, Run, RunBuilder, VerdictChecks, text,
};
use foldhash::HashMap;
use serde_json::Value;

use super::decoded::{AttemptKey, DecodedBatch, DecodedCase, DecodedResult, DecodedRow};
use crate::context::LoadContext;
use crate::error::{Result, TableError};
use crate::formats::table::cells::{Row, to_content};
use crate::formats::table::layout::TablePlan;
use crate::options::TextRetention;
use crate::record::{ExpectedAnswers, merge_trial};
use crate::redact::TextSanitizer;
use crate::syntax::json;

const TOTAL_NAMES: &[&str] = &[
    "total",
    "totals",
    "grand total",
    "average",
    "mean",
    "summe",
    "gesamt",
];

/// The state that spans the batches of one table.
pub(super) struct BatchAppender<'a> {
    plan: &'a TablePlan,
    group_ids: HashMap<CompactString, GroupId>,
    /// The index of each value of the attempt column that is not an index itself.
    attempt_indices: HashMap<Box<str>, u32>,
    expected_answers: ExpectedAnswers,
    unparsable_cell_count: usize,
}

impl<'a> BatchAppender<'a> {
    pub(super) fn new(plan: &'a TablePlan) -> Self {
        Self {
            plan,
            group_ids: HashMap::default(),
            attempt_indices: HashMap::default(),
            expected_answers: ExpectedAnswers::default(),
            unparsable_cell_count: 0,
        }
    }

    pub(super) fn append_batch(
        &mut self,
        context: &mut LoadContext,
        batch: DecodedBatch,
    ) -> Result<()> {
        context.sanitizer.merge_from(batch.sanitizer);
        self.unparsable_cell_count += batch.unparsable_cell_count;
        let mut rows = batch.rows.into_iter();
        let mut results = batch.results.into_iter();
        for mut decoded in batch.cases {
            let group = self.resolve_group(&mut context.builder, &decoded);
            let key = CaseKey::new(&decoded.name)
                .in_group(group)
                .with_fingerprint(std::mem::take(&mut decoded.fingerprint))
                .with_check_set(decoded.export.as_ref().and_then(|export| export.check_set));
            let mut case = context.builder.case(key);
            self.record_text(
                &mut case,
                &decoded,
                batch.source.get_row(decoded.first_row_index),
                &mut context.sanitizer,
            );
            for tag in &decoded.tags {
                case.set_tag(tag.key(), tag.value());
            }
            self.expected_answers
                .add_answer(case.id(), decoded.expected_digest.map(Into::into));
            for row in rows.by_ref().take(decoded.row_count) {
                let row_results = results.by_ref().take(row.result_count);
                self.append_row(&mut case, row, row_results);
            }
            if let Some(export) = decoded.export {
                let info = context.builder.info();
                if !export.source_format.is_empty() {
                    info.format = export.source_format;
                }
                info.unfinished = export.unfinished.or(info.unfinished.take());
            }
            context.check_limits()?;
        }
        batch.status
    }

    pub(super) fn finish_run(self, context: &mut LoadContext) -> Result<Run> {
        if !self.plan.ignored_names.is_empty() {
            let names = text::quote_list(&self.plan.ignored_names);
            context.add_warning(format!("These columns were ignored: {names}."));
        }
        if self.unparsable_cell_count > 0 {
            context.add_warning(format!(
                "A result that is neither a verdict nor a number counts as an error, in {}.",
                text::format_count(self.unparsable_cell_count, "cell")
            ));
        }
        self.expected_answers
            .extend_fingerprints(&mut context.builder);
        let mut run = context.builder.finish();
        if run.cases().is_empty() {
            return Err(TableError::NoRows.into());
        }
        // A case may really have such a name, so the row is not dropped.
        if let Some(name) = run.cases().last().map(Case::name)
            && TOTAL_NAMES
                .iter()
                .any(|total| name.eq_ignore_ascii_case(total))
        {
            let warning = format!(
                "The last row was read as the case {}. If it holds totals, remove it.",
                text::quote_text(name)
            );
            run.info_mut().provenance.warnings.push(warning);
        }
        let mut verdict_checks = VerdictChecks::default();
        verdict_checks.add_run(&run);
        verdict_checks.convert_scores(&mut run);
        Ok(run)
    }

    fn resolve_group(&mut self, builder: &mut RunBuilder, case: &DecodedCase) -> GroupId {
        let create_group = || Group::from_task(case.group_name.as_str());
        if let Some(export) = &case.export {
            return builder.add_group(
                export
                    .axes
                    .iter()
                    .cloned()
                    .fold(create_group(), Group::with_axis),
            );
        }
        *self
            .group_ids
            .entry(case.group_name.clone())
            .or_insert_with(|| builder.add_group(create_group()))
    }

    /// Redacts and stores the question and the expected answer, once for each case.
    fn record_text(
        &self,
        case: &mut CaseBuilder,
        decoded: &DecodedCase,
        row: Row,
        sanitizer: &mut TextSanitizer,
    ) {
        let needs_text = sanitizer.retains(TextRetention::Text) && case.as_case().text().is_none();
        let needs_hint = self.plan.has_opaque_ids && case.is_new();
        if !needs_text && !needs_hint {
            return;
        }
        let get_content = |index| to_content(row.get_cell(index));
        let input = Value::from_iter(
            self.plan
                .input
                .iter()
                .map(|column| get_content(column.index)),
        );
        if needs_hint {
            case.set_hint(sanitizer.sanitize_hint(&json::extract_texts(&input).join(" ")));
        }
        if needs_text {
            let expected_columns = self.plan.expected.iter().map(|column| column.index);
            let expected_columns =
                expected_columns.chain(decoded.expectation_columns.iter().copied());
            let expected = Value::from_iter(expected_columns.map(get_content));
            let text =
                sanitizer.sanitize_case_text(|| [&input, &expected].map(json::extract_texts));
            case.set_text(text.filter(|text| *text != CaseText::default()));
        }
    }

    fn append_row(
        &mut self,
        case: &mut CaseBuilder,
        row: DecodedRow,
        results: impl Iterator<Item = DecodedResult>,
    ) {
        let mut results = results.peekable();
        let stated_index = match row.attempt_key {
            AttemptKey::Absent => None,
            AttemptKey::Index(index) => Some(index),
            AttemptKey::Name(name) => {
                let next_index = self.attempt_indices.len() as u32;
                Some(*self.attempt_indices.entry(name).or_insert(next_index))
            }
        };
        // A row that repeats an index is a further attempt. Only in an export is it a retry.
        let index = match (stated_index, results.peek()) {
            (Some(index), _) if self.plan.get_export_columns().is_some() => index,
            (Some(index), _) if self.plan.is_wide() && !has_trial(case, index) => index,
            _ if self.plan.is_wide() => case.get_next_index(),
            (Some(index), Some(result)) if !case.has_attempt(index, &result.check) => index,
            (_, Some(result)) => case.get_next_check_index(&result.check),
            (_, None) => stated_index.unwrap_or_else(|| case.get_next_index()),
        };
        for result in results {
            case.record_at(index, &result.check, result.attempt);
        }
        if let Some(lapse) = row.lapse {
            case.record_lapse_at(index, *lapse);
        }
        if let Some(trial) = row.trial {
            merge_trial(case, index, trial);
        }
    }
}

fn has_trial(case: &CaseBuilder, index: u32) -> bool {
    let recorded = case.as_case();
    recorded.find_lapses(index).next().is_some()
        || recorded.checks().iter().any(|check| {
            check
                .attempts()
                .binary_search_by_key(&index, |attempt| attempt.index())
                .is_ok()
        })
}
