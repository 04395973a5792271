//! Adds decoded records to a run, in input order.

use std::collections::BTreeSet;

use compact_str::CompactString;
use evalcmp_model::{
    CaseBuilder, CaseId, CaseKey, CheckSpec, Group, GroupId, Lapse, Metric, Run, RunBuilder, Trial,
    text,
};
use foldhash::HashMap;

use super::decode::{DecodedCase, DecodedRecord};
use super::expected_answers::ExpectedAnswers;
use super::fields::MAX_UNKNOWN_KEYS;
use crate::context::LoadContext;

/// The state that spans the records of one file.
#[derive(Default)]
pub(crate) struct RecordAppender {
    expected_answers: ExpectedAnswers,
    group_ids: HashMap<CompactString, GroupId>,
    latest_case: Option<CaseId>,
    unknown_keys: BTreeSet<CompactString>,
    unparsable_score_count: usize,
}

impl RecordAppender {
    pub(crate) fn append_record(&mut self, builder: &mut RunBuilder, record: DecodedRecord) {
        if let Some(case) = record.case {
            self.latest_case = Some(self.append_case(builder, *case));
        }
        let case_id = self
            .latest_case
            .expect("the first record of a decoder has its case");
        let mut case = builder.resume_case(case_id);
        let trial_index = if let Some(check) = record.check {
            let check = &CheckSpec::new(&check.name).with_fingerprint(check.fingerprint);
            let index = match record.trial_index {
                Some(index) if !case.has_attempt(index, check) => index,
                _ => case.get_next_check_index(check),
            };
            case.record_at(index, check, record.attempt);
            index
        } else {
            let index = record.trial_index.unwrap_or_else(|| case.get_next_index());
            case.record_lapse_at(
                index,
                Lapse::error(record.attempt.evidence().unwrap_or_default()),
            );
            index
        };
        if let Some(trial) = record.trial {
            merge_trial(&mut case, trial_index, trial);
        }

        if self.unknown_keys.len() < MAX_UNKNOWN_KEYS {
            self.unknown_keys.extend(record.unknown_keys);
        }
        self.unparsable_score_count += usize::from(record.has_unparsable_score);
    }

    pub(crate) fn finish(self, context: &mut LoadContext) -> Run {
        if !self.unknown_keys.is_empty() {
            context.add_warning(format!(
                "These keys are not part of the format and were ignored: {}.",
                text::quote_list(&self.unknown_keys)
            ));
        }
        if self.unparsable_score_count > 0 {
            context.add_warning(format!(
                "A `score` that is not a number counts as an error, on {}.",
                text::format_count(self.unparsable_score_count, "line")
            ));
        }
        self.expected_answers
            .extend_fingerprints(&mut context.builder);
        context.builder.finish()
    }

    fn append_case(&mut self, builder: &mut RunBuilder, decoded: DecodedCase) -> CaseId {
        let group = self
            .group_ids
            .entry(decoded.group_name)
            .or_insert_with_key(|name| builder.add_group(Group::from_task(name.as_str())));
        let key = CaseKey::new(&decoded.name)
            .in_group(*group)
            .with_fingerprint(decoded.fingerprint);
        let mut case = builder.case(key);
        if case.as_case().text().is_none() {
            case.set_text(decoded.text);
        }
        for tag in &decoded.tags {
            case.set_tag(tag.key(), tag.value());
        }
        self.expected_answers
            .add_answer(case.id(), decoded.expected_digest);
        case.id()
    }
}

/// Each record of a trial may repeat its usage. The largest amount and the last output count.
pub(crate) fn merge_trial(case: &mut CaseBuilder, index: u32, mut trial: Trial) {
    if let Some(earlier_trial) = case.as_case().find_trial(index) {
        for metric in [Metric::Tokens, Metric::Cost, Metric::Duration] {
            if earlier_trial.get_usage(metric) > trial.get_usage(metric) {
                trial.set_usage(metric, earlier_trial.get_usage(metric));
            }
        }
        if trial.output_digest().is_none()
            && let Some(digest) = earlier_trial.output_digest()
        {
            trial.set_output(digest, earlier_trial.output().map(str::to_owned));
        }
        trial.set_cached(earlier_trial.is_cached());
    }
    case.set_trial(index, trial);
}
