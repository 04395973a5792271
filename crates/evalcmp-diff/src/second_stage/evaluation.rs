//! Finds the fresh attempts of each undecided check, and tests them.

use evalcmp_model::{Case, Outcome, Paired, Run, RunSide};
use foldhash::HashMap;

use super::report::{SecondStage, SecondStageOutcome, Shortfall};
use crate::attempt_counts::iter_independent_attempts;
use crate::case_results::{CaseResultTable, CheckIndex};
use crate::change::Change;
use crate::classify::{
    CheckIdentity, ClassifiedCheck, Classifier, Waiver, compare_identities, find_decisive_kind,
};
use crate::diagnostics::ChangeNote;
use crate::kind::Kind;
use crate::noise::{Confirmation, IndexedCheck, Sample};
use crate::pairing::{
    CaseIndex, CheckEvidence, CheckPair, Pairing, pair_checks, pair_checks_with_summaries,
};
use crate::pool::Pool;

/// What the second stage needs of the first.
pub(crate) struct FirstStage<'a> {
    pub(crate) pairing: &'a Pairing<'a>,
    pub(crate) classifier: &'a Classifier<'a>,
    pub(crate) results: &'a CaseResultTable<'a>,
    pub(crate) plan: Option<Confirmation>,
    pub(crate) alpha: f64,
}

/// Tests the attempts of `reruns` alone. Returns the result, and the checks that it confirms.
pub(crate) fn evaluate_reruns(
    first_stage: &FirstStage,
    reruns: Paired<&Run>,
) -> (SecondStage, Vec<IndexedCheck>) {
    let unfinished_side = RunSide::BOTH
        .into_iter()
        .find(|side| reruns[*side].info().unfinished.is_some());
    let mut confirmed_checks = Vec::new();
    let outcome = match (&first_stage.plan, unfinished_side) {
        (None, _) => SecondStageOutcome::NotNeeded,
        (Some(_), Some(side)) => SecondStageOutcome::Unfinished(side),
        (Some(plan), None) => match first_stage.collect_sample(plan, reruns) {
            Err(shortfalls) => SecondStageOutcome::Incomplete(shortfalls),
            Ok(sample) => {
                let decision = sample.decide_confirmation(first_stage.alpha, first_stage.pairing);
                confirmed_checks = decision.named_checks;
                if confirmed_checks.is_empty() {
                    SecondStageOutcome::Cleared(decision.test)
                } else {
                    SecondStageOutcome::Confirmed {
                        test: decision.test,
                        named_checks: confirmed_checks
                            .iter()
                            .map(|named| named.check.clone())
                            .collect(),
                    }
                }
            }
        },
    };
    let reruns = reruns.map(|run| run.info().provenance.clone());
    (SecondStage { reruns, outcome }, confirmed_checks)
}

/// Withdraws the noise waivers of the changes whose check is among `confirmed_checks`.
pub(crate) fn block_confirmed_changes(
    confirmed_checks: Vec<IndexedCheck>,
    changes: &mut [Change],
    results: &mut CaseResultTable,
) {
    // If both the verdict and the score of a check are named, the first has the stronger evidence.
    let mut checks_by_index = HashMap::default();
    for named in confirmed_checks {
        checks_by_index
            .entry(named.check_index)
            .or_insert(named.check);
    }
    for change in changes {
        let Some(check) = checks_by_index.remove(&change.check_index) else {
            continue;
        };
        for loss in &mut change.losses {
            loss.waiver.take_if(|waiver| *waiver == Waiver::Noise);
        }
        change.kind = find_decisive_kind(&change.losses).unwrap_or(change.kind);
        change.note = Some(ChangeNote::SignificantDecrease(Box::new(check)));
        results.update_check(change.check_index, change.kind, change.is_blocking());
    }
}

impl<'a> FirstStage<'a> {
    /// Collects the fresh attempts of the cases of `plan`, or else lists the checks that have too few.
    fn collect_sample(
        &self,
        plan: &Confirmation,
        reruns: Paired<&'a Run>,
    ) -> Result<Sample<'a>, Vec<Shortfall>> {
        let rerun_cases = Paired::from_fn(|side| map_rerun_cases(self.pairing, side, reruns[side]));
        let mut sample = Sample::new(reruns, Pool::without_runs(reruns.baseline));
        let mut shortfalls = Vec::new();
        for planned_case in &plan.cases {
            let case_index = planned_case.case_index;
            let cases = Paired::from_fn(|side| rerun_cases[side].get(&case_index).copied());
            let checks = self.classify_rerun_checks(case_index, cases);
            for check in &checks {
                for side in RunSide::BOTH {
                    let attempt_count = check.count_attempts(side);
                    if attempt_count < plan.attempts as usize {
                        shortfalls.push(Shortfall {
                            side,
                            case_id: planned_case.case_id.clone(),
                            check: check.classified.pair.spec.name().to_owned(),
                            attempt_count,
                        });
                    }
                }
            }
            let indexed_checks = checks.iter().map(|check| (check.index, &check.classified));
            sample.add_case(case_index, &self.pairing[case_index], indexed_checks);
        }
        if shortfalls.is_empty() {
            Ok(sample)
        } else {
            Err(shortfalls)
        }
    }

    /// Classifies the fresh attempts of each check of a case that the first stage tested.
    fn classify_rerun_checks(
        &self,
        case_index: CaseIndex,
        rerun_cases: Paired<Option<&'a Case>>,
    ) -> Vec<RerunCheck<'a>> {
        let case = &self.pairing[case_index];
        let mut fresh_evidence = Paired::from_fn(|side| {
            let cases = Paired::new(case.sides[side], rerun_cases[side]).transpose();
            cases.map_or_default(map_rerun_checks)
        });
        let mut pairs = Vec::new();
        pair_checks(case.sides, &mut pairs);
        let results = self
            .results
            .iter_check_indices(case_index)
            .zip(self.results.get_checks(case_index));
        let mut checks = Vec::new();
        for (pair, (index, result)) in pairs.into_iter().zip(results) {
            let Some(totals) = result.sides.transpose() else {
                continue;
            };
            let has_verdicts = totals.iter().all(|totals| totals.verdict_count > 0);
            let has_scores = totals.iter().all(|totals| totals.mean_score.is_some())
                && totals.iter().any(|totals| totals.has_own_score);
            let is_tested = result.is_comparable && !result.is_advisory && !result.is_accepted;
            if !is_tested || !has_verdicts && !has_scores {
                continue;
            }
            let sides = Paired::from_fn(|side| {
                let offset = find_check_offset(pair.sides[side].as_ref()?)?;
                fresh_evidence[side].remove(&offset)
            });
            checks.push(RerunCheck {
                index,
                classified: self.classifier.classify_check(
                    case,
                    CheckPair {
                        spec: pair.spec,
                        sides,
                    },
                ),
                has_verdicts,
                has_scores,
            });
        }
        checks
    }
}

/// A check of the first stage, with the attempts of the reruns.
struct RerunCheck<'a> {
    index: CheckIndex,
    classified: ClassifiedCheck<'a>,
    has_verdicts: bool,
    has_scores: bool,
}

impl RerunCheck<'_> {
    /// Counts the independent attempts that have every value that the first stage tested.
    fn count_attempts(&self, side: RunSide) -> usize {
        let is_complete = |outcome: Outcome| {
            (!self.has_verdicts || outcome.passed().is_some())
                && (!self.has_scores || outcome.score().is_some())
        };
        let Some(evidence) = &self.classified.pair.sides[side] else {
            return 0;
        };
        if self.classified.kind() == Kind::Modified {
            return 0;
        }
        iter_independent_attempts(evidence.case, &evidence.attempts)
            .filter(|attempt| is_complete(attempt.outcome()))
            .count()
    }
}

/// Maps each case of the first stage to its case in the `rerun` of `side`.
fn map_rerun_cases<'a>(
    pairing: &Pairing<'a>,
    side: RunSide,
    rerun: &'a Run,
) -> HashMap<CaseIndex, &'a Case> {
    let run = pairing.runs[side];
    let case_indices = pairing.map_run_cases(side);
    let mut rerun_cases = HashMap::default();
    for case in Pairing::new(Paired::new(run, rerun)).cases() {
        if let Some(cases) = case.sides.transpose()
            && let Some(offset) = run.cases().element_offset(cases.baseline)
            && let Some(case_index) = case_indices[offset]
        {
            rerun_cases.insert(case_index, cases.current);
        }
    }
    rerun_cases
}

/// Maps the offset of each check of `cases.baseline` to its evidence in the rerun `cases.current`, except across an edit.
fn map_rerun_checks(cases: Paired<&Case>) -> HashMap<usize, CheckEvidence<'_>> {
    let mut pairs = Vec::new();
    pair_checks_with_summaries(cases.map(Some), &mut pairs);
    let mut evidence_by_offset = HashMap::default();
    for pair in pairs {
        if let Some(sides) = pair.get_both_sides()
            && compare_identities(sides.map(CheckIdentity::from))
                .edits
                .is_empty()
            && let Some(offset) = find_check_offset(sides.baseline)
            && let Some(evidence) = pair.sides.current
        {
            evidence_by_offset.insert(offset, evidence);
        }
    }
    evidence_by_offset
}

fn find_check_offset(evidence: &CheckEvidence) -> Option<usize> {
    evidence.case.checks().element_offset(evidence.check?)
}
