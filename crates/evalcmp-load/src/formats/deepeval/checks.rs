//! Decodes the metrics, expectations and classifications of a test case into checks.

use std::borrow::Cow;

use evalcmp_model::{Attempt, CheckSpec, Digest, Direction, Role};
use foldhash::{HashMap, HashSet};

use super::fingerprint;
use super::schema::{MetricData, TestCase};
use crate::redact::TextSanitizer;

pub(super) struct DecodedCheck {
    pub(super) spec: CheckSpec,
    pub(super) attempt: Attempt,
    /// The direction that this attempt shows, if any.
    pub(super) direction: Option<Direction>,
}

struct NamedMetric<'a> {
    name: Cow<'a, str>,
    data: &'a MetricData,
}

#[derive(PartialEq, Eq, Hash)]
struct MetricKey<'a> {
    name: &'a str,
    role: Role,
    threshold_digest: Digest,
}

/// Numbers the metrics of a case that have one [`MetricKey`], unless their judges tell them apart.
#[derive(Default)]
struct DuplicateCounter<'a> {
    last_numbers: HashMap<Option<&'a str>, usize>,
    max_number: usize,
}

impl<'a> DuplicateCounter<'a> {
    fn assign_number(&mut self, judge: Option<&'a str>) -> usize {
        let get_last_number = |judge| self.last_numbers.get(&judge).copied().unwrap_or(0);
        // An unknown judge may be any other.
        let number = 1 + match judge {
            Some(_) => get_last_number(judge).max(get_last_number(None)),
            None => self.max_number,
        };
        self.last_numbers.insert(judge, number);
        self.max_number = self.max_number.max(number);
        number
    }
}

pub(super) fn decode_checks(test: &TestCase, sanitizer: &mut TextSanitizer) -> Vec<DecodedCheck> {
    let is_flaky = test.flaky == Some(true);
    let metrics = collect_metrics(test);
    let mut counters: HashMap<MetricKey, DuplicateCounter> = HashMap::default();
    let mut checks = Vec::with_capacity(metrics.len());
    for NamedMetric { name, data } in &metrics {
        let role = get_role(is_flaky || data.flaky == Some(true));
        let threshold_digest = fingerprint::digest_threshold(data);
        let counter = counters
            .entry(MetricKey {
                name,
                role,
                threshold_digest,
            })
            .or_default();
        let name = match counter.assign_number(data.evaluation_model.as_deref()) {
            1 => Cow::Borrowed(&**name),
            number => Cow::Owned(format!("{name} #{number}")),
        };
        let fingerprint = fingerprint::build_metric_fingerprint(data, &name, threshold_digest);
        checks.push(DecodedCheck {
            spec: CheckSpec::new(&name)
                .with_role(role)
                .with_fingerprint(fingerprint),
            attempt: data.to_attempt(sanitizer),
            direction: data.infer_direction(),
        });
    }

    // A classifier that assigns several labels repeats its verdict with each of them.
    let mut classifier_names = HashSet::default();
    for classification in test.classifications.iter().flatten() {
        if !classifier_names.insert(&classification.name) {
            continue;
        }
        let name = format!("{} [Classifier]", classification.name);
        let role = get_role(is_flaky || classification.expected_label.is_null());
        let fingerprint = fingerprint::build_classifier_fingerprint(classification, &name);
        checks.push(DecodedCheck {
            spec: CheckSpec::new(&name)
                .with_role(role)
                .with_fingerprint(fingerprint)
                .added_in_v2(),
            attempt: classification.to_attempt(sanitizer),
            direction: None,
        });
    }
    checks
}

fn get_role(is_advisory: bool) -> Role {
    if is_advisory {
        Role::Advisory
    } else {
        Role::Gating
    }
}

/// Lists the metrics of `test`, of its trace and of the trace's spans.
fn collect_metrics(test: &TestCase) -> Vec<NamedMetric<'_>> {
    let mut metrics = Vec::new();
    let case_metrics = test.metrics_data.as_deref().unwrap_or_default();
    for data in case_metrics {
        let name = data.name.as_str().into();
        metrics.push(NamedMetric { name, data });
    }
    if let Some(data) = &test.expectations_data {
        let name = "expectations".into();
        metrics.push(NamedMetric { name, data });
    }
    let Some(trace) = &test.trace else {
        return metrics;
    };

    // The case can list the metrics of its trace as well.
    let case_metric_names: HashSet<&str> = case_metrics.iter().map(|data| &*data.name).collect();
    for data in trace.metrics_data.iter().flatten() {
        if !case_metric_names.contains(&*data.name) {
            let name = data.name.as_str().into();
            metrics.push(NamedMetric { name, data });
        }
    }
    for span in trace.iter_spans() {
        let span_name = span.name.as_deref().unwrap_or("span");
        for data in span.metrics_data.iter().flatten() {
            let name = format!("{span_name}/{}", data.name).into();
            metrics.push(NamedMetric { name, data });
        }
    }
    metrics
}
