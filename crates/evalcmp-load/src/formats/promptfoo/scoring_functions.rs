//! Finds the `assertScoringFunction` of a row, which only the tests in the configuration record.
//!
//! A row has no reference to its declared test: filters, repeats and list variables all shift
//! `testIdx`. It is matched by *features* instead: hashes of its description, variables and assertions.

use std::hash::{BuildHasher, Hash};

use evalcmp_model::Digest;
use foldhash::HashMap;
use foldhash::quality::FixedState;
use serde_json::Value;

use super::assertion::Assertion;
use super::file_paths::get_file_path;
use crate::canonical;

/// The sorted features of a test. The row of a declared test has all features of that test.
#[derive(Default)]
pub(super) struct TestFeatures(Box<[u64]>);

impl TestFeatures {
    pub(super) fn new(description: &Value, vars: &Value, assertions: &Value) -> Self {
        let mut features = Vec::from_iter(hash_description(description));
        for (name, value) in vars.as_object().into_iter().flatten() {
            // Lists and file patterns are expanded, so rows have other values for them.
            if !value.is_array() && !value.is_object() && get_file_path(value).is_none() {
                features.push(hash_feature(("variable", name, value)));
            }
        }
        for assertion in Assertion::list_from(assertions) {
            features.push(hash_feature((
                assertion.type_name,
                assertion.value().as_str(),
            )));
        }
        features.sort_unstable();
        Self(features.into())
    }

    fn contains_all(&self, other: &Self) -> bool {
        other
            .0
            .iter()
            .all(|feature| self.0.binary_search(feature).is_ok())
    }
}

fn hash_description(description: &Value) -> Option<u64> {
    let description = description
        .as_str()
        .filter(|description| !description.is_empty())?;
    Some(hash_feature(description))
}

fn hash_feature(feature: impl Hash) -> u64 {
    FixedState::default().hash_one(feature)
}

/// A declared test that has a scoring function.
struct ScoredTest {
    description: Option<u64>,
    features: TestFeatures,
    function: Digest,
}

/// Collects the scoring functions while the configuration is read.
#[derive(Default)]
pub(super) struct ScoringFunctionsBuilder {
    default_function: Option<Digest>,
    scored_tests: Vec<ScoredTest>,
    description_counts: HashMap<u64, usize>,
}

impl ScoringFunctionsBuilder {
    pub(super) fn set_default_test(&mut self, test: &Value) {
        self.default_function = digest_function(test);
    }

    pub(super) fn add_test(&mut self, test: &Value) {
        let description = hash_description(&test["description"]);
        if let Some(description) = description {
            *self.description_counts.entry(description).or_default() += 1;
        }
        if let Some(function) = digest_function(test) {
            let features = TestFeatures::new(&test["description"], &test["vars"], &test["assert"]);
            self.scored_tests.push(ScoredTest {
                description,
                features,
                function,
            });
        }
    }

    pub(super) fn build(mut self) -> ScoringFunctions {
        let mut feature_counts: HashMap<u64, usize> = HashMap::default();
        for test in &mut self.scored_tests {
            // A unique description suffices, and it also matches if the variables were rewritten.
            if let Some(description) = test.description
                && self.description_counts[&description] == 1
            {
                test.features = TestFeatures([description].into());
            }
            for feature in &test.features.0 {
                *feature_counts.entry(*feature).or_default() += 1;
            }
        }
        let mut tests_by_feature: HashMap<u64, Vec<ScoredTest>> = HashMap::default();
        for test in self.scored_tests {
            let rarest_feature = test
                .features
                .0
                .iter()
                .min_by_key(|feature| feature_counts[feature]);
            let Some(&rarest_feature) = rarest_feature else {
                continue;
            };
            let candidates = tests_by_feature.entry(rarest_feature).or_default();
            // Stripped variables make many tests equal, and only the first of them can match.
            if candidates
                .last()
                .is_none_or(|last| last.features.0 != test.features.0)
            {
                candidates.push(test);
            }
        }
        ScoringFunctions {
            default_function: self.default_function,
            tests_by_feature,
        }
    }
}

fn digest_function(test: &Value) -> Option<Digest> {
    let function = &test["assertScoringFunction"];
    (!function.is_null()).then(|| canonical::digest_value(function))
}

/// The scoring functions of a configuration.
pub(super) struct ScoringFunctions {
    default_function: Option<Digest>,
    /// Each test is listed under its rarest feature, which keeps the lists short.
    tests_by_feature: HashMap<u64, Vec<ScoredTest>>,
}

impl ScoringFunctions {
    /// Returns the digest of the scoring function of the row that has `row_features`.
    pub(super) fn find_function(&self, row_features: &TestFeatures) -> Option<Digest> {
        let candidates = row_features
            .0
            .iter()
            .filter_map(|feature| self.tests_by_feature.get(feature));
        let best_match = candidates
            .flatten()
            .filter(|test| row_features.contains_all(&test.features))
            .max_by_key(|test| (test.features.0.len(), test.function));
        best_match
            .map(|test| test.function)
            .or(self.default_function)
    }
}
