//! Collects decoded rows and converts them into a run.

use std::collections::BTreeSet;

use evalcmp_model::{
    CaseFilterSyntax, CaseKey, Digest, Direction, Fingerprint, Headline, Lapse, Run, RunSize,
};
use foldhash::HashSet;

use super::checks::DecodedCheck;
use super::columns::ColumnGroups;
use super::config::EvalConfig;
use super::decode::{DecodedRow, DecodedTest};
use super::file_paths::FilePaths;
use super::fingerprint::{Versioned, build_fingerprint};
use super::variables::VariableContext;
use super::variants::{GroupedTest, TestVariant, find_variants};
use crate::context::LoadContext;
use crate::error::Result;

/// What a result file says apart from its rows.
#[derive(Default)]
pub(super) struct EvalSettings {
    pub(super) config: EvalConfig,
    /// The prompt template of each column.
    pub(super) templates: Vec<Option<String>>,
    /// The `--repeat` option.
    pub(super) repeat_count: Option<u64>,
}

/// The rows of a file, which wait for its [`EvalSettings`].
#[derive(Default)]
pub(super) struct RowCollector {
    columns: ColumnGroups,
    rows: Vec<GroupedTest>,
    /// The size of `rows`, which are not in the builder yet.
    pending_size: RunSize,
    success_count: usize,
    pub(super) has_streamed_row: bool,
    exceeded_time_limit: bool,
    aborting_http_status: Option<u64>,
}

impl RowCollector {
    pub(super) fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub(super) fn append_record(
        &mut self,
        context: &mut LoadContext,
        row: DecodedRow,
    ) -> Result<()> {
        self.pending_size = self.pending_size + row.test.estimate_size();
        self.success_count += usize::from(row.is_success);
        self.has_streamed_row |= row.is_streamed;
        self.exceeded_time_limit |= row.exceeded_time_limit;
        self.aborting_http_status = self.aborting_http_status.or(row.aborting_http_status);
        let group = self
            .columns
            .get_or_add_group(row.column, &mut context.builder);
        self.rows.push(GroupedTest {
            group,
            test: row.test,
        });
        context.check_pending_size(self.pending_size)
    }

    pub(super) fn build_run(
        mut self,
        context: &mut LoadContext,
        settings: EvalSettings,
    ) -> Result<Run> {
        self.record_run_info(context, &settings);
        self.resolve_deferred_inputs(context, &settings.config)?;
        self.propagate_directions();
        let variants = find_variants(&self.rows, settings.repeat_count);
        let scoring_functions = settings.config.scoring_functions.build();
        if self
            .rows
            .iter()
            .any(|row| row.test.identity.has_hidden_variable.v1)
        {
            context.add_warning(
                "promptfoo redacted some variables, so an edit to them cannot be detected."
                    .to_owned(),
            );
        }
        for (index, mut row) in self.rows.into_iter().enumerate() {
            match scoring_functions.find_function(&row.test.features) {
                Some(function) => row.test.checks.apply_scoring_rule(function),
                None => row.test.checks.flag_unknown_scoring_rule(),
            }
            record_attempt(context, row, variants.get(&index).copied());
            context.check_limits()?;
        }
        Ok(self.columns.finish_run(context))
    }

    fn record_run_info(&self, context: &mut LoadContext, settings: &EvalSettings) {
        let info = context.builder.info();
        let templates = BTreeSet::from_iter(settings.templates.iter().flatten());
        context
            .sanitizer
            .record_setting_text(info, "prompt", templates);
        info.selector = Some(CaseFilterSyntax::Regex("--filter-pattern".to_owned()));
        if !self.rows.is_empty() {
            let value = self.success_count as f64 / self.rows.len() as f64;
            info.headline = Some(Headline {
                name: "tests passed".to_owned(),
                value,
            });
        }
        if self.exceeded_time_limit {
            info.unfinished = Some("it reached its time limit".to_owned());
        } else if let Some(status) = self.aborting_http_status
            && !self.has_all_rows(settings)
        {
            info.unfinished = Some(format!(
                "promptfoo aborted it when the target returned HTTP {status}"
            ));
        }
    }

    /// Whether `settings` shows that no row is missing.
    fn has_all_rows(&self, settings: &EvalSettings) -> bool {
        let (Some(test_count), Some(repeat_count)) = (
            settings.config.get_exact_test_count(),
            settings.repeat_count,
        ) else {
            return false;
        };
        let rows_per_test = repeat_count.saturating_mul(settings.templates.len() as u64);
        self.rows.len() as u64 == rows_per_test.saturating_mul(test_count as u64)
    }

    fn resolve_deferred_inputs(
        &mut self,
        context: &mut LoadContext,
        config: &EvalConfig,
    ) -> Result<()> {
        let deferred_inputs = self
            .rows
            .iter()
            .filter_map(|row| row.test.deferred_input.as_ref());
        let paths = deferred_inputs
            .flat_map(|input| &input.file_paths)
            .map(String::as_str);
        let variable_context = VariableContext {
            file_paths: FilePaths::new(config.base_path.as_deref(), paths),
            declared_names: config.get_declared_variable_names(),
        };
        for GroupedTest { test, .. } in &mut self.rows {
            if let Some(deferred_input) = test.deferred_input.take() {
                let input = deferred_input.parse_input()?;
                test.identity = input.build_identity(&variable_context, &mut context.sanitizer);
            }
        }
        Ok(())
    }

    /// Makes an assertion lower-is-better in every row if one of its results shows that it is.
    fn propagate_directions(&mut self) {
        let get_definition =
            |check: &DecodedCheck| check.spec.fingerprint.get_part(Fingerprint::MEASURE);
        let checks = self.rows.iter().flat_map(|row| &row.test.checks.assertions);
        let lower_is_better: HashSet<Option<Digest>> = checks
            .filter(|check| check.spec.direction == Direction::Lower)
            .map(get_definition)
            .collect();
        for check in self
            .rows
            .iter_mut()
            .flat_map(|row| &mut row.test.checks.assertions)
        {
            if check.spec.direction == Direction::Unknown
                && lower_is_better.contains(&get_definition(check))
            {
                check.spec.direction = Direction::Lower;
            }
        }
    }
}

/// Records `row` as the next attempt of its case.
fn record_attempt(context: &mut LoadContext, row: GroupedTest, variant: Option<TestVariant>) {
    let fingerprint = build_case_fingerprint(&row.test, variant);
    let DecodedTest {
        identity,
        checks,
        trial,
        tags,
        text,
        ..
    } = *row.test;
    let key = CaseKey::new(&identity.name)
        .in_group(row.group)
        .with_fingerprint(fingerprint)
        .with_check_set(Some(checks.check_set.v2));
    let mut case = context.builder.case(key);
    if case.is_new() {
        case.set_text(text.map(|text| *text))
            .set_hint(identity.hint);
        if let Some(v1_name) = &identity.v1_name {
            case.set_v1_name(v1_name);
        }
        if checks.check_set.v1 != checks.check_set.v2 {
            case.set_v1_check_set(checks.check_set.v1);
        }
    }

    for tag in &tags {
        case.set_tag(tag.key(), tag.value());
    }

    let attempt_index = case.get_next_index();
    for check in checks.assertions.into_iter().chain([checks.verdict]) {
        if check.is_grader_error {
            let lapse = Lapse::error(check.attempt.evidence().unwrap_or_default());
            case.record_lapse_at(
                attempt_index,
                lapse.with_grader(check.spec.owner().unwrap_or_default()),
            );
        }
        case.record_at(attempt_index, &check.spec, check.attempt);
    }
    if let Some(message) = checks.error {
        case.record_lapse_at(attempt_index, Lapse::error(message));
    }
    case.set_trial(attempt_index, trial);
}

fn build_case_fingerprint(test: &DecodedTest, variant: Option<TestVariant>) -> Fingerprint {
    let identity = &test.identity;
    let mut input = identity.input;
    // The first occurrence keeps its digest, so that it still pairs with a run that has no second.
    if let Some(variant) = variant
        && (variant.occurrence > 0 || variant.question.is_some() || input.v2.is_none())
    {
        let occurrence = Digest::from_content(variant.occurrence.to_le_bytes());
        let digests = [input.v2, variant.question, Some(occurrence)];
        input.v2 = Some(Digest::from_sequence(digests.into_iter().flatten()));
    }
    let v1_withheld = identity
        .has_hidden_variable
        .v1
        .then(|| Digest::from_content(""));
    let mut fingerprint = build_fingerprint(&[
        (Fingerprint::INPUT, input),
        ("files", identity.files),
        (
            Fingerprint::WITHHELD,
            Versioned {
                v1: v1_withheld,
                v2: None,
            },
        ),
    ])
    .with_added_part("settings", test.settings)
    .with_advisory_part("derived_variables", identity.derived);
    if test.question.is_only_evidence {
        fingerprint = fingerprint.with_advisory_part("rendered_variables", test.question.digest);
    }
    if variant.is_some() {
        // Occurrences are paired by position, which a reordering of the tests invalidates.
        fingerprint = fingerprint.with_advisory_part("context", test.context);
    }
    if test.question.is_incomplete || identity.has_hidden_variable.v2 {
        fingerprint = fingerprint.with_withheld_content();
    }
    fingerprint
}
