//! The distinct model calls that each scorer made.

use std::collections::BTreeSet;

use compact_str::CompactString;
use evalcmp_model::Digest;

use crate::canonical;
use crate::formats::grader_options::OptionNormalizer;
use crate::formats::inspect::schema::ScorerEvents;
use crate::syntax::json::Map;

/// The distinct model calls that each scorer made, in one sample or in a whole log.
#[derive(Default)]
pub(crate) struct JudgeCalls {
    /// False if the log has no events, so that an absence of calls shows nothing.
    pub(super) has_scorer_span: bool,
    calls_by_score_key: Map<BTreeSet<JudgeCall>>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct JudgeCall {
    pub(super) role: Option<CompactString>,
    pub(super) model: CompactString,
    /// The generation options of the call, without connection settings.
    pub(super) config_digest: Digest,
}

impl JudgeCalls {
    pub(crate) fn from_events(events: &ScorerEvents) -> Self {
        let mut calls_by_score_key: Map<BTreeSet<JudgeCall>> = Map::new();
        for call in &events.calls {
            let config = OptionNormalizer::default().normalize_options(&call.config);
            calls_by_score_key
                .entry(call.score_key.clone())
                .or_default()
                .insert(JudgeCall {
                    role: call.role.clone(),
                    model: call.model.clone(),
                    config_digest: canonical::digest_config(&config),
                });
        }
        Self {
            has_scorer_span: events.has_scorer_span,
            calls_by_score_key,
        }
    }

    pub(crate) fn merge_from(&mut self, other: Self) {
        self.has_scorer_span |= other.has_scorer_span;
        for (score_key, calls) in other.calls_by_score_key {
            self.calls_by_score_key
                .entry(score_key)
                .or_default()
                .extend(calls);
        }
    }

    pub(super) fn iter_calls(&self, score_key: &str) -> impl Iterator<Item = &JudgeCall> {
        self.calls_by_score_key.get(score_key).into_iter().flatten()
    }
}
