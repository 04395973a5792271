//! The one pass of a comparison over the attempts of the selected cases.

use crate::binding::BindingFactory;
use crate::case_results::CaseResultTable;
use crate::change::Change;
use crate::change_builder::build_change;
use crate::classify::{ClassifiedBatch, ClassifiedCheck, Classifier};
use crate::diagnostic_collector::DiagnosticCollector;
use crate::diagnostics::LevelBreach;
use crate::kind::Kind;
use crate::noise::Sample;
use crate::pairing::Pairing;
use crate::parallel::run_pipeline;
use crate::policy::{Acceptance, Policy};
use crate::selection::CaseFilter;
use crate::waivers::{AcceptanceIndex, SliceWaivers};

/// The optional parts of a [`Classification`].
#[derive(Clone, Copy)]
pub(crate) struct ClassificationOptions {
    /// See [`CaseResultTable::new`].
    pub(crate) counts_trials: bool,
    /// Whether unchanged checks are among the changes.
    pub(crate) list_unchanged: bool,
}

/// Everything that needs the attempts of the selected cases.
pub(crate) struct Classification<'a> {
    pub(crate) results: CaseResultTable<'a>,
    pub(crate) changes: Vec<Change>,
    pub(crate) diagnostics: DiagnosticCollector,
    pub(crate) stale_acceptances: Vec<Acceptance>,
    pub(crate) level_breaches: Vec<LevelBreach>,
}

/// Classifies the checks of each selected case and applies the waivers. Cases are processed in batches,
/// so that only the compact results are kept.
pub(crate) fn classify_cases<'a>(
    pairing: &Pairing<'a>,
    filter: &CaseFilter,
    policy: &Policy,
    classifier: &Classifier,
    slice_waivers: &SliceWaivers,
    mut sample: Option<&mut Sample<'a>>,
    options: ClassificationOptions,
) -> Classification<'a> {
    let bindings = BindingFactory::new(pairing);
    let mut acceptances = AcceptanceIndex::new(policy, pairing, &bindings);
    let mut results = CaseResultTable::new(pairing.cases().len(), options.counts_trials);
    let mut changes = Vec::new();
    let mut diagnostics = DiagnosticCollector::new();

    let mut add_case = |case_index, checks: &mut [ClassifiedCheck<'a>]| {
        let case = &pairing[case_index];
        for check in checks.iter_mut() {
            acceptances.apply_waivers(case_index, check);
            slice_waivers.apply_waivers(case_index, check);
        }
        let checks = &*checks;
        results.add_case(case_index, case, checks);
        diagnostics.add_case(pairing, case, checks);
        for (check_index, check) in results.iter_check_indices(case_index).zip(checks) {
            if options.list_unchanged || check.kind() != Kind::Unchanged {
                changes.push(build_change(
                    pairing,
                    &bindings,
                    case_index,
                    check_index,
                    check,
                ));
            }
        }
        if let Some(sample) = &mut sample {
            sample.add_case(
                case_index,
                case,
                results.iter_check_indices(case_index).zip(checks),
            );
        }
    };
    let mut case_indices = filter.selected.iter();
    run_pipeline(
        filter.selected.len(),
        |batch: &mut ClassifiedBatch<'a>| {
            batch.classify_next(&mut case_indices, pairing, classifier)
        },
        |batch| {
            for (case_index, checks) in batch.iter_cases_mut() {
                add_case(case_index, checks);
            }
        },
    );

    let stale_acceptances = acceptances.collect_stale_entries(&filter.excluded);
    let mut level_breaches = slice_waivers.breaches.clone();
    level_breaches.extend(acceptances.into_breaches());
    Classification {
        results,
        changes,
        diagnostics,
        level_breaches,
        stale_acceptances,
    }
}
