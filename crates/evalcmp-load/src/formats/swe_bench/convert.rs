//! Converts the status and the logs of an instance into a case.

use std::collections::BTreeMap;

use evalcmp_model::{Attempt, CheckSpec, Digest, Fingerprint, Lapse, Trial};

use super::instance_logs::InstanceLogs;
use super::schema::{InstanceReport, RunReport, TestResults};
use crate::context::LoadContext;
use crate::tags;
use crate::unknown_fields::digest_field;

pub(super) const RESOLVED_CHECK: &str = "resolved";
const FAIL_TO_PASS: &str = "FAIL_TO_PASS";
const PASS_TO_PASS: &str = "PASS_TO_PASS";
/// The number of failing tests that evidence names.
const MAX_NAMED_TESTS: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Status {
    Resolved,
    Unresolved,
    EmptyPatch,
    Error,
    NotSubmitted,
}

/// Everything that is known of one instance.
pub(super) struct Instance<'a> {
    pub(super) id: &'a str,
    pub(super) status: Status,
    /// The harness's classification of a failure, such as `network_unreachable`.
    pub(super) failure_reason: Option<&'a str>,
    /// `None` if the run has no logs at all.
    pub(super) logs: Option<InstanceLogs>,
}

/// Returns the status of each instance of the dataset.
pub(super) fn collect_statuses(report: &RunReport) -> BTreeMap<&str, Status> {
    let mut statuses = BTreeMap::new();
    // A later list overrides an earlier one.
    for (ids, status) in [
        (&report.resolved_ids, Status::Resolved),
        (&report.unresolved_ids, Status::Unresolved),
        (&report.error_ids, Status::Error),
        (&report.infra_failure_ids, Status::Error),
        (&report.empty_patch_ids, Status::EmptyPatch),
        (&report.incomplete_ids, Status::NotSubmitted),
    ] {
        statuses.extend(ids.iter().map(|id| (id.as_str(), status)));
    }
    statuses
}

/// Returns the status that the run report would give to an instance with `report`.
pub(super) fn derive_status(report: Option<&InstanceReport>) -> Status {
    match report {
        None => Status::Error,
        Some(report) if report.infra_failure => Status::Error,
        Some(report) if report.patch_exists == Some(false) => Status::EmptyPatch,
        Some(report) if report.resolved => Status::Resolved,
        Some(_) => Status::Unresolved,
    }
}

pub(super) fn append_instance(context: &mut LoadContext, instance: Instance) {
    let results = build_results(&instance);
    let mut case = context.builder.case(instance.id);
    if let Some((repository, _)) = instance.id.rsplit_once('-')
        && let Some(tag) = tags::create_tag("repository", &repository.replacen("__", "/", 1))
    {
        case.set_tag(tag.key(), tag.value());
    }
    match results {
        InstanceResults::Checks(checks) => {
            for check in checks {
                let fingerprint =
                    Fingerprint::from_parts([(Fingerprint::EXPECTED, check.test_names_digest)]);
                let spec = CheckSpec::new(check.name).with_fingerprint(fingerprint);
                let evidence = context.sanitizer.sanitize_evidence(&check.evidence);
                case.record_at(0, &spec, check.attempt.with_evidence(evidence));
            }
        }
        InstanceResults::Error(message) => {
            case.record_lapse_at(0, Lapse::error(context.sanitizer.sanitize_error(&message)));
        }
        InstanceResults::NotSubmitted => {
            let message = context.sanitizer.sanitize_error("there is no prediction");
            case.record_lapse_at(0, Lapse::skip(message));
        }
    }
    if let Some(logs) = instance.logs
        && logs.trial != Trial::default()
    {
        case.set_trial(0, logs.trial);
    }
}

enum InstanceResults {
    Checks(Vec<CheckResult>),
    Error(String),
    NotSubmitted,
}

struct CheckResult {
    name: &'static str,
    attempt: Attempt,
    evidence: String,
    test_names_digest: Option<Digest>,
}

impl CheckResult {
    fn new(name: &'static str, attempt: Attempt, evidence: &str) -> Self {
        Self {
            name,
            attempt,
            evidence: evidence.to_owned(),
            test_names_digest: None,
        }
    }
}

fn build_results(instance: &Instance) -> InstanceResults {
    let logs = instance.logs.as_ref();
    let report = logs.and_then(|logs| logs.report.as_ref());
    let report_reason = report.and_then(|report| report.infra_failure_reason.as_deref());
    let reason = instance.failure_reason.or(report_reason);
    let is_resolved = match instance.status {
        Status::Resolved => true,
        Status::Unresolved => false,
        Status::EmptyPatch => {
            return InstanceResults::Checks(build_empty_patch_checks(logs.is_some()));
        }
        Status::NotSubmitted => return InstanceResults::NotSubmitted,
        Status::Error => {
            let message = logs
                .and_then(|logs| logs.error_message.as_deref())
                .or(reason);
            let message = message.unwrap_or("the harness has no result for the instance");
            return InstanceResults::Error(message.to_owned());
        }
    };
    if report.is_some_and(|report| report.resolved != is_resolved) {
        let message = "its `report.json` contradicts the run report, so one of them is stale";
        return InstanceResults::Error(message.to_owned());
    }

    let verdict = Attempt::verdict(is_resolved);
    let resolved_check = CheckResult::new(RESOLVED_CHECK, verdict, reason.unwrap_or_default());
    if let Some(tests) = report.and_then(|report| report.tests_status.as_ref()) {
        return InstanceResults::Checks(build_test_checks(resolved_check, tests));
    }
    let mut checks = vec![resolved_check];
    if logs.is_some() {
        checks.extend([FAIL_TO_PASS, PASS_TO_PASS].map(build_missing_tests_check));
    }
    InstanceResults::Checks(checks)
}

/// `FAIL_TO_PASS` fails without a patch by definition. `PASS_TO_PASS` was not run, so it is no pass.
fn build_empty_patch_checks(has_logs: bool) -> Vec<CheckResult> {
    let create_check = |name, attempt| CheckResult::new(name, attempt, "the patch is empty");
    let mut checks = vec![create_check(RESOLVED_CHECK, Attempt::verdict(false))];
    if has_logs {
        checks.push(create_check(FAIL_TO_PASS, Attempt::verdict(false)));
        checks.push(create_check(PASS_TO_PASS, Attempt::skipped()));
    }
    checks
}

fn build_missing_tests_check(name: &'static str) -> CheckResult {
    CheckResult::new(name, Attempt::error(), "the logs hold no test results")
}

/// Returns the check of each category and `resolved_check`, with the names of the tests that they cover.
fn build_test_checks(
    mut resolved_check: CheckResult,
    tests: &BTreeMap<String, TestResults>,
) -> Vec<CheckResult> {
    let mut checks = Vec::new();
    let mut failing_tests = Vec::new();
    for name in [FAIL_TO_PASS, PASS_TO_PASS] {
        let Some(results) = tests.get(name) else {
            checks.push(build_missing_tests_check(name));
            continue;
        };
        checks.push(CheckResult {
            name,
            attempt: Attempt::verdict(results.failure.is_empty()),
            evidence: format_failing_tests(&Vec::from_iter(&results.failure)),
            test_names_digest: Some(digest_test_names(results)),
        });
        failing_tests.extend(&results.failure);
    }
    if !failing_tests.is_empty() {
        resolved_check.evidence = format_failing_tests(&failing_tests);
    }
    // A category that this loader does not know may also decide `resolved`.
    let category_digests = tests
        .iter()
        .filter(|(_, results)| !results.success.is_empty() || !results.failure.is_empty())
        .map(|(name, results)| digest_field(name, digest_test_names(results)));
    resolved_check.test_names_digest = Some(Digest::from_unordered(category_digests));
    checks.push(resolved_check);
    checks
}

fn digest_test_names(results: &TestResults) -> Digest {
    let names = results.success.iter().chain(&results.failure);
    Digest::from_unordered(names.map(Digest::from_content))
}

fn format_failing_tests(names: &[&String]) -> String {
    if names.is_empty() {
        return String::new();
    }
    let first_names = names.iter().take(MAX_NAMED_TESTS).map(|name| name.as_str());
    format!(
        "{} failed: {}",
        names.len(),
        Vec::from_iter(first_names).join(", ")
    )
}
