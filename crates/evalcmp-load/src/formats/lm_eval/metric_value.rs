//! What the value of a metric in a row says about its document.

use evalcmp_model::Attempt;
use serde_json::Value;

use crate::redact::TextSanitizer;

/// Built-in metrics whose value is 0 or 1.
const BINARY_METRICS: [&str; 5] = [
    "acc",
    "acc_norm",
    "acc_bytes",
    "acc_mutual_info",
    "exact_match",
];

pub(super) enum MetricValue {
    /// A result that has the direction of the metric's aggregate.
    Attempt(Attempt),
    /// A result on which higher is better, whatever the direction of the aggregate.
    HigherIsBetter(Attempt),
    /// A list of booleans, or of zeros and ones. Only all rows together show whether they are verdicts.
    BinaryList(BinaryList),
    /// Input for the aggregate, such as the reference and the prediction for BLEU.
    AggregateInput,
}

pub(super) struct BinaryList {
    pub(super) items: Vec<bool>,
    pub(super) has_numbers: bool,
}

impl MetricValue {
    pub(super) fn from_value(metric: &str, value: &Value, sanitizer: &mut TextSanitizer) -> Self {
        let number = to_number(value);
        match (metric, value) {
            ("bypass", _) => Self::HigherIsBetter(Attempt::skipped()),
            // The row holds a log-likelihood, which increases as the perplexity decreases.
            ("perplexity", Value::Number(_) | Value::Null) => {
                Self::HigherIsBetter(Attempt::measured(number))
            }
            ("word_perplexity" | "byte_perplexity" | "bits_per_byte", Value::Array(_)) => {
                Self::HigherIsBetter(Attempt::measured(
                    to_number(&value[0]) / to_number(&value[1]),
                ))
            }
            _ if BINARY_METRICS.contains(&metric) && is_binary(number) => {
                Self::Attempt(Attempt::by_value(number))
            }
            (_, Value::Bool(flag)) => Self::Attempt(Attempt::by_value(f64::from(*flag))),
            (_, Value::Number(_) | Value::Null) => Self::Attempt(Attempt::by_threshold(number)),
            (_, Value::String(label)) => {
                Self::Attempt(Attempt::labelled(sanitizer.sanitize_label(label)))
            }
            (_, Value::Array(items)) if let Some(list) = BinaryList::from_items(items) => {
                Self::BinaryList(list)
            }
            (_, Value::Array(_) | Value::Object(_)) => Self::AggregateInput,
        }
    }
}

impl BinaryList {
    fn from_items(values: &[Value]) -> Option<Self> {
        let items = values.iter().map(|value| match value {
            Value::Bool(flag) => Some(*flag),
            // NumPy's booleans are saved as strings.
            Value::String(text) if text == "True" || text == "False" => Some(text == "True"),
            _ if is_binary(to_number(value)) => Some(to_number(value) == 1.0),
            _ => None,
        });
        Some(Self {
            items: items.collect::<Option<_>>()?,
            has_numbers: values.iter().any(Value::is_number),
        })
    }
}

/// Whether `lists`, the values of `metric` in all rows, are verdicts on parts of each document.
///
/// They may instead be pairs of a label and a prediction, or counts, for the aggregate to combine.
pub(super) fn are_verdict_lists<'a>(
    metric: &str,
    mut lists: impl Iterator<Item = &'a BinaryList> + Clone,
) -> bool {
    let metric = metric.to_ascii_lowercase();
    let contains_any = |words: &[&str]| words.iter().any(|word| metric.contains(word));
    let are_pairs = lists.clone().all(|list| list.items.len() == 2);
    if lists.any(|list| list.has_numbers) {
        !are_pairs && contains_any(&["acc", "pass", "correct", "match"])
    } else {
        !(are_pairs && contains_any(&["f1", "mcc", "matthews", "precision", "recall", "auc"]))
    }
}

fn to_number(value: &Value) -> f64 {
    value.as_f64().unwrap_or(f64::NAN)
}

fn is_binary(number: f64) -> bool {
    number == 0.0 || number == 1.0
}
