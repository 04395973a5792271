//! Maps the key of a score to the scorer that produced it.

use foldhash::{HashMap, HashSet};
use serde_json::Value;

use crate::formats::inspect::schema::{EvalSpec, Results, ScorerSpec};
use crate::syntax::json::Map;

/// What a log records about one scorer.
#[derive(Clone, Copy)]
pub(super) struct Scorer<'a> {
    /// The name without its package or a positional suffix.
    pub(super) name: &'a str,
    pub(super) options: Option<&'a Value>,
    pub(super) other_fields: Option<&'a Map<Value>>,
}

/// The scorers of a log, by the key of their scores.
pub(super) struct ScorerIndex<'a> {
    scorers: HashMap<String, Scorer<'a>>,
    unnamed_score_key: &'a str,
}

impl<'a> ScorerIndex<'a> {
    pub(super) fn new(eval: &'a EvalSpec, results: &'a Results) -> Self {
        let scorers = match &eval.scorers {
            Some(specs) => index_scorer_specs(specs),
            None => index_results(results),
        };
        Self {
            scorers,
            unnamed_score_key: results.scorer["name"].as_str().unwrap_or("score"),
        }
    }

    /// Returns `recorded_key`, or the scorer's name for the one unnamed score of the oldest logs.
    pub(super) fn resolve_score_key(&self, recorded_key: &'a str) -> &'a str {
        if recorded_key.is_empty() {
            self.unnamed_score_key
        } else {
            recorded_key
        }
    }

    /// Returns the scorer of `score_key`. One that the header does not list has only a name.
    pub(super) fn get_scorer(&self, score_key: &'a str) -> Scorer<'a> {
        self.scorers.get(score_key).copied().unwrap_or(Scorer {
            name: score_key,
            options: None,
            other_fields: None,
        })
    }
}

pub(super) fn strip_package(registry_name: &str) -> &str {
    registry_name
        .rsplit_once('/')
        .map_or(registry_name, |(_, name)| name)
}

/// Inspect gives repeated scorers the keys `match`, `match1`, … in list order.
fn index_scorer_specs(specs: &[ScorerSpec]) -> HashMap<String, Scorer<'_>> {
    let mut scorers = HashMap::default();
    let mut last_suffixes: HashMap<&str, usize> = HashMap::default();
    for spec in specs {
        let name = strip_package(&spec.name);
        let mut key = spec.score_name.as_deref().unwrap_or(name).to_owned();
        while spec.score_name.is_none() && scorers.contains_key(&key) {
            let suffix = last_suffixes.entry(name).or_default();
            *suffix += 1;
            key = format!("{name}{suffix}");
        }
        scorers.insert(
            key,
            Scorer {
                name,
                options: spec.options.as_ref(),
                other_fields: Some(&spec.other_fields),
            },
        );
    }
    scorers
}

/// Logs of 2024 record the options of a scorer only in `results`.
fn index_results(results: &Results) -> HashMap<String, Scorer<'_>> {
    let entries = || results.scores.iter().chain([&results.scorer]);
    let keys: HashSet<&str> = entries().filter_map(get_result_key).collect();
    let mut scorers = HashMap::default();
    for entry in entries() {
        let Some(key) = get_result_key(entry) else {
            continue;
        };
        let stem = key.trim_end_matches(|character: char| character.is_ascii_digit());
        let name = if keys.contains(stem) { stem } else { key };
        scorers.insert(
            key.to_owned(),
            Scorer {
                name,
                options: entry.get("params"),
                other_fields: None,
            },
        );
    }
    scorers
}

/// For a dictionary score, `name` is the dictionary key and `scorer` is the key of the score.
fn get_result_key(entry: &Value) -> Option<&str> {
    entry["scorer"].as_str().or(entry["name"].as_str())
}
