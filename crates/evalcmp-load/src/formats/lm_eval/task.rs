//! Converts the samples file of one task into the cases of a group.

use std::collections::BTreeMap;

use compact_str::{CompactString, format_compact};
use evalcmp_model::{
    Attempt, Axis, CaseId, CaseKey, CheckSpec, Digest, Direction, Fingerprint, Group, GroupId, text,
};
use foldhash::HashMap;

use super::decode::{self, DecodedRow};
use super::fingerprint;
use super::layout::TaskLayout;
use super::metric_value::{self, BinaryList, MetricValue};
use super::results::{ResultsFile, TaskResults};
use crate::context::LoadContext;
use crate::error::Result;
use crate::io::InputFile;
use crate::pipeline;

#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
struct CheckKey {
    metric: CompactString,
    filter: CompactString,
}

struct DocumentState {
    v1_input_digest: Digest,
    row_count: usize,
}

/// A metric whose rows hold no single score.
#[derive(Default)]
struct AggregateMetric {
    binary_lists: Vec<(CaseId, BinaryList)>,
    has_other_values: bool,
}

struct TaskConverter<'a> {
    results: &'a TaskResults<'a>,
    group_id: GroupId,
    specs: HashMap<CheckKey, CheckSpec>,
    aggregate_metrics: BTreeMap<CheckKey, AggregateMetric>,
    documents: HashMap<CaseId, DocumentState>,
}

pub(super) fn load_task(
    context: &mut LoadContext,
    samples: &mut InputFile,
    task_name: &str,
    results_file: &ResultsFile,
) -> Result<()> {
    let model = Axis::new(
        "model",
        context
            .sanitizer
            .sanitize_name(results_file.get_model_name()),
    );
    let group = Group::from_task(task_name)
        .with_axis(model)
        .with_task_shown();
    let results = results_file.get_task(task_name);
    let layout = TaskLayout::from_config(results.config);
    let mut converter = TaskConverter {
        results: &results,
        group_id: context.builder.add_group(group),
        specs: HashMap::default(),
        aggregate_metrics: BTreeMap::new(),
        documents: HashMap::default(),
    };
    samples.read_json(|reader| {
        pipeline::decode_lines(
            context,
            reader,
            |reader, sanitizer, _| decode::decode_record(reader, sanitizer, &layout),
            |context, row| {
                converter.append_record(context, row);
                Ok(())
            },
        )
    })?;
    converter.append_verdict_lists(context)?;
    converter.append_aggregates(context);

    let actual_count = converter.documents.len() as u64;
    if let Some(expected_count) = results.get_document_count()
        && actual_count < expected_count
    {
        context.builder.info().unfinished = Some(format!(
            "the samples of {} hold {actual_count} of {expected_count} documents",
            text::quote_text(task_name),
        ));
    }
    Ok(())
}

impl TaskConverter<'_> {
    fn append_record(&mut self, context: &mut LoadContext, row: DecodedRow) {
        let key = CaseKey::new(&row.case_name).in_group(self.group_id);
        let mut case = context
            .builder
            .case(key.with_fingerprint(row.document.fingerprint));
        if case.is_new() {
            case.set_text(row.text).set_trial(0, row.trial);
            for tag in &row.tags {
                case.set_tag(tag.key(), tag.value());
            }
        }
        let document = self.documents.entry(case.id()).or_insert(DocumentState {
            v1_input_digest: row.document.v1_input_digest,
            row_count: 0,
        });
        let filter = row
            .filter
            .unwrap_or_else(|| infer_filter_name(self.results, document.row_count));
        document.row_count += 1;

        for (metric, value) in row.metrics {
            let key = CheckKey {
                metric,
                filter: filter.clone(),
            };
            let (attempt, direction) = match value {
                MetricValue::Attempt(attempt) => (attempt, None),
                MetricValue::HigherIsBetter(attempt) => (attempt, Some(Direction::Higher)),
                MetricValue::BinaryList(list) => {
                    let metric = self.aggregate_metrics.entry(key).or_default();
                    metric.binary_lists.push((case.id(), list));
                    continue;
                }
                MetricValue::AggregateInput => {
                    self.aggregate_metrics
                        .entry(key)
                        .or_default()
                        .has_other_values = true;
                    continue;
                }
            };
            let spec = self.specs.entry(key).or_insert_with_key(|key| {
                let mut spec = build_check_spec(self.results, key);
                spec.direction = direction.unwrap_or(spec.direction);
                spec
            });
            case.record_at(0, spec, attempt);
        }
    }

    /// Records each verdict in a document's list, such as those of IFEval's instructions, as an attempt.
    fn append_verdict_lists(&self, context: &mut LoadContext) -> Result<()> {
        for (key, metric) in &self.aggregate_metrics {
            let lists = metric.binary_lists.iter().map(|(_, list)| list);
            if metric.has_other_values || !metric_value::are_verdict_lists(&key.metric, lists) {
                continue;
            }
            let spec = build_check_spec(self.results, key).added_in_v2();
            for (case_id, list) in &metric.binary_lists {
                context.check_pending_attempts(list.items.len())?;
                let mut case = context.builder.resume_case(*case_id);
                for (index, &passed) in (0..).zip(&list.items) {
                    case.record_at(index, &spec, Attempt::by_value(f64::from(passed)));
                }
            }
        }
        Ok(())
    }

    /// Records the aggregates of metrics without a score in each row as checks of one more case,
    /// whose fingerprint covers all the documents.
    fn append_aggregates(&self, context: &mut LoadContext) {
        if self.aggregate_metrics.is_empty() {
            return;
        }
        let v1_digest = Digest::from_unordered(
            self.documents
                .values()
                .map(|document| document.v1_input_digest),
        );
        let digest = Digest::from_unordered(self.documents.keys().map(|&case_id| {
            context
                .builder
                .resume_case(case_id)
                .as_case()
                .fingerprint()
                .to_digest()
        }));
        let fingerprint =
            Fingerprint::default().with_revised_part("documents", Some(v1_digest), Some(digest));
        let key = CaseKey::new("(aggregate)").in_group(self.group_id);
        let mut case = context.builder.case(key.with_fingerprint(fingerprint));
        for key in self.aggregate_metrics.keys() {
            let spec = build_check_spec(self.results, key);
            let attempt = match self.results.get_aggregate(spec.name()) {
                Some(value) => value
                    .as_f64()
                    .map_or_else(Attempt::error, Attempt::measured),
                None => Attempt::skipped(),
            };
            case.record_at(0, &spec, attempt);
        }
    }
}

/// Before 0.4.7, only the order of a document's rows identifies their filters.
fn infer_filter_name(results: &TaskResults, row_index: usize) -> CompactString {
    match results.get_filter_name(row_index) {
        Some(name) => name.into(),
        None if row_index == 0 => "none".into(),
        None => format_compact!("filter {row_index}"),
    }
}

fn build_check_spec(results: &TaskResults, key: &CheckKey) -> CheckSpec {
    let CheckKey { metric, filter } = key;
    CheckSpec::new(&format!("{metric},{filter}"))
        .with_fingerprint(fingerprint::build_metric_fingerprint(
            results, metric, filter,
        ))
        .with_direction(results.get_direction(metric))
}
