//! The fingerprints of checks: everything in a row that decides how an answer is graded.

use std::cell::OnceCell;

use evalcmp_model::{Digest, Direction, Fingerprint};
use serde_json::Value;

use super::assertion::Assertion;
use super::file_paths::{FILE_SCHEME, get_file_path};
use super::fingerprint::{
    Versioned, build_fingerprint, combine_digests, digest_all, extend_digest,
};
use super::grading::{infer_direction, match_member_results};
use super::metadata::TestMetadata;
use super::schema::{GradingResult, TestCase};
use super::settings::{collect_endpoint_digests, normalize_provider};
use super::template::Template;
use crate::canonical;
use crate::unknown_fields::digest_fields;

/// The part of a verdict's fingerprint for the rule that combines the results of the assertions.
pub(super) const SCORING_PART: &str = "scoring";

/// The part for an expected value that comes from a file, a script or the environment.
const FILE_PART: &str = "file";

/// The settings of a test that apply to all of its assertions.
pub(super) struct GraderSettings<'a> {
    test: &'a TestCase,
    vars: &'a Value,
    /// Rewrites the output before any assertion sees it.
    transform: Versioned<Digest>,
    judge: OnceCell<Versioned<Digest>>,
}

/// The digests that identify the grader of one assertion.
pub(super) struct GraderDigests {
    pub(super) definition: Versioned<Digest>,
    transform: Versioned<Digest>,
    /// The grader model and its options. `None` if the assertion calls no model.
    judge: Versioned<Option<Digest>>,
    /// The rubric inputs of a red-team grader.
    policy: Option<Digest>,
    /// The expected value, where it is defined outside the test.
    expected: Versioned<Option<Digest>>,
    /// Inputs that may change without an edit, so that they only make a gain unconfirmed.
    context: Option<Digest>,
    /// Whether the row cannot confirm a gain at all.
    is_withheld: bool,
    /// Whether the assertion and all of its members ran, and so recorded their rendered values.
    has_all_values: bool,
}

/// The digests of the rendered values of an assertion and its members.
#[derive(Default)]
struct RenderedValues {
    /// From a file, a script or the environment.
    external: Vec<Digest>,
    /// From a variable that the row does not record, such as an earlier output.
    runtime: Vec<Digest>,
}

impl<'a> GraderSettings<'a> {
    pub(super) fn new(test: &'a TestCase, vars: &'a Value) -> Self {
        let mut transform =
            Versioned::from_shared(canonical::digest_value(&test.options["transform"]));
        // `postprocess` is the former name of `transform`, which takes precedence.
        if test.options["transform"].as_str().is_none_or(str::is_empty) {
            transform.v2 = canonical::digest_value(&test.options["postprocess"]);
        }
        Self {
            test,
            vars,
            transform,
            judge: OnceCell::new(),
        }
    }

    pub(super) fn digest_grader(
        &self,
        assertion: Assertion,
        result: Option<&GradingResult>,
    ) -> GraderDigests {
        let metadata = TestMetadata(&self.test.metadata);
        let mut rendered = RenderedValues::default();
        self.collect_rendered_values(assertion, result, &mut rendered);

        let mut expected = Versioned::default();
        if assertion.reads_data_file() {
            expected.v1 = result
                .and_then(get_rendered_value)
                .map(canonical::digest_value);
        }
        let has_all_values = result.is_some_and(|result| {
            !result.is_script_error()
                && !result
                    .components()
                    .iter()
                    .any(GradingResult::is_script_error)
        });
        if has_all_values {
            expected.v2 = match rendered.external[..] {
                [digest] => Some(digest),
                _ => digest_all(rendered.external),
            };
        }

        let is_redteam = assertion.matches_any(Assertion::is_redteam);
        let policy = if is_redteam {
            metadata.digest_rubric_fields()
        } else {
            None
        };
        let mut context = rendered.runtime;
        if is_redteam || assertion.matches_any(Assertion::may_read_metadata) {
            context.extend(metadata.digest_stable_fields());
        }
        if assertion.matches_any(Assertion::is_model_graded) {
            collect_endpoint_digests(&self.test.options["provider"], &mut context);
            for grader in assertion.list_members().chain([assertion]) {
                collect_endpoint_digests(grader.provider(), &mut context);
            }
        }
        GraderDigests {
            definition: assertion.digest_definition(),
            transform: self.transform,
            judge: self.digest_judge(assertion),
            policy,
            expected,
            context: digest_all(context),
            is_withheld: (is_redteam && policy.is_none())
                || has_mixed_directions(assertion, result),
            has_all_values,
        }
    }

    /// Builds the fingerprint of the test's verdict, which depends on all of its `graders`.
    pub(super) fn build_verdict_fingerprint(
        &self,
        graders: &[GraderDigests],
        check_set: Versioned<Digest>,
    ) -> Fingerprint {
        let threshold = canonical::digest_value(&self.test.threshold);
        let scoring = canonical::digest_value(&self.test.assert_scoring_function);
        let has_transform = self.transform.v2 != canonical::digest_value(&Value::Null);
        let settings = graders.iter().filter_map(|grader| grader.judge.v2);
        let settings = settings.chain(has_transform.then_some(self.transform.v2));
        let assertions = Versioned {
            v1: check_set.v1,
            v2: extend_digest(check_set.v2, settings),
        };

        let mut expected = None;
        if graders.iter().all(|grader| grader.has_all_values) {
            expected = digest_all(graders.iter().filter_map(|grader| grader.expected.v2));
        }
        let policy = digest_all(graders.iter().filter_map(|grader| grader.policy));
        let fingerprint = build_fingerprint(&[
            ("threshold", Versioned::from_shared(Some(threshold))),
            (SCORING_PART, Versioned::from_shared(Some(scoring))),
            ("assertions", assertions.to_optional()),
            (
                FILE_PART,
                Versioned {
                    v1: None,
                    v2: expected,
                },
            ),
            (
                "policy",
                Versioned {
                    v1: None,
                    v2: policy,
                },
            ),
        ]);
        add_context(
            fingerprint,
            digest_all(graders.iter().filter_map(|grader| grader.context)),
            graders.iter().any(|grader| grader.is_withheld),
        )
    }

    fn digest_judge(&self, assertion: Assertion) -> Versioned<Option<Digest>> {
        let is_model_graded = assertion.matches_any(Assertion::is_model_graded);
        if !is_model_graded && !assertion.is_set() {
            return Versioned::default();
        }
        let options = &self.test.options;
        let judge = self.judge.get_or_init(|| {
            let rubric_prompt = canonical::digest_config(&options["rubricPrompt"]);
            let provider = Versioned {
                v1: canonical::digest_config(&options["provider"]),
                v2: canonical::digest_config(&normalize_provider(&options["provider"])),
            };
            let digests = [provider, Versioned::from_shared(rubric_prompt)];
            combine_digests(digests.into_iter(), Digest::from_sequence)
        });
        if !is_model_graded {
            // Version 1 counted every assert-set as model-graded.
            return Versioned {
                v1: Some(judge.v1),
                v2: None,
            };
        }
        let mut used_options = Vec::new();
        if assertion.matches_any(Assertion::is_factuality) {
            used_options.push("factuality");
        }
        if assertion.matches_any(Assertion::is_redteam) {
            used_options.push("redteamGraderExamples");
        }
        let options_digest =
            digest_fields(used_options.into_iter().map(|name| (name, &options[name])));
        Versioned {
            v1: judge.v1,
            v2: extend_digest(judge.v2, options_digest),
        }
        .to_optional()
    }

    /// Adds to `rendered` each value that the variables of the test do not already determine.
    fn collect_rendered_values(
        &self,
        assertion: Assertion,
        result: Option<&GradingResult>,
        rendered: &mut RenderedValues,
    ) {
        for (member, member_result) in match_member_results(assertion, result) {
            self.collect_rendered_values(member, member_result, rendered);
        }
        let Some(value) = result.and_then(get_rendered_value) else {
            return;
        };
        let Some(source) = assertion.value().as_str() else {
            return;
        };

        let mut is_external = source.starts_with(FILE_SCHEME) || source.starts_with("package:");
        let mut is_runtime = !is_external && source.contains("{%");
        for name in Template::parse(source).list_variable_names() {
            match self.vars.get(name) {
                Some(variable) if get_file_path(variable).is_some() => is_external = true,
                Some(_) => {
                    is_runtime |=
                        name == "sessionId" || !self.test.options["transformVars"].is_null()
                }
                None if name == "env" => is_external = true,
                None => is_runtime = true,
            }
        }
        if is_runtime {
            rendered.runtime.push(canonical::digest_value(value));
        } else if is_external {
            rendered.external.push(canonical::digest_value(value));
        }
    }
}

impl GraderDigests {
    /// Builds the fingerprint of the assertion's own check.
    pub(super) fn build_fingerprint(&self) -> Fingerprint {
        let fingerprint = build_fingerprint(&[
            (Fingerprint::MEASURE, self.definition.to_optional()),
            ("judge", self.judge),
            ("transform", self.transform.to_optional()),
            (FILE_PART, self.expected),
            (
                "policy",
                Versioned {
                    v1: None,
                    v2: self.policy,
                },
            ),
        ]);
        add_context(fingerprint, self.context, self.is_withheld)
    }

    /// Builds the fingerprint of the score that the assertion reports under `score_name`.
    pub(super) fn build_named_score_fingerprint(&self, score_name: &str) -> Fingerprint {
        let fingerprint = self.build_fingerprint();
        let grader = Versioned {
            v1: fingerprint.to_v1_view().to_digest(),
            v2: fingerprint.to_digest(),
        };
        let fingerprint = build_fingerprint(&[
            (
                Fingerprint::MEASURE,
                Versioned::from_shared(Some(Digest::from_content(score_name))),
            ),
            (Fingerprint::GRADER, grader.to_optional()),
        ]);
        add_context(fingerprint, self.context, self.is_withheld)
    }
}

fn add_context(
    fingerprint: Fingerprint,
    context: Option<Digest>,
    is_withheld: bool,
) -> Fingerprint {
    let fingerprint = fingerprint.with_advisory_part("context", context);
    if is_withheld {
        fingerprint.with_withheld_content()
    } else {
        fingerprint
    }
}

fn get_rendered_value(result: &GradingResult) -> Option<&Value> {
    result.metadata.rendered_assertion_value.as_ref()
}

/// Whether `assertion` is an assert-set whose score averages members of opposite directions.
fn has_mixed_directions(assertion: Assertion, result: Option<&GradingResult>) -> bool {
    let is_lower = |assertion, result| infer_direction(assertion, result) == Direction::Lower;
    let members = match_member_results(assertion, result);
    members
        .iter()
        .any(|(member, result)| is_lower(*member, *result))
        && !is_lower(assertion, result)
}
