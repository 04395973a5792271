//! The `config` object of a JSON result file. JSON Lines has none.

use foldhash::HashSet;
use serde_json::Value;

use super::file_paths::get_file_path;
use super::scoring_functions::ScoringFunctionsBuilder;
use crate::context::LoadContext;
use crate::error::Result;
use crate::pipeline;
use crate::redact::TextSanitizer;
use crate::syntax::json::{self, JsonReader};

/// What the configuration says about the rows.
#[derive(Default)]
pub(super) struct EvalConfig {
    pub(super) description: Option<String>,
    pub(super) base_path: Option<String>,
    pub(super) scoring_functions: ScoringFunctionsBuilder,
    variable_names: HashSet<String>,
    test_count: usize,
    /// Whether tests may exist that are not listed, because a hook or a file adds them.
    has_unlisted_tests: bool,
    /// Whether a listed test may produce several rows in one column.
    has_expanding_tests: bool,
}

impl EvalConfig {
    /// Reads the next value of `reader`, and reports the credentials in it to the sanitizer of `context`.
    pub(super) fn read(reader: &mut JsonReader, context: &mut LoadContext) -> Result<Self> {
        let mut config = Self::default();
        reader.read_object(|reader, key| {
            match key {
                "basePath" => config.base_path = reader.read_value()?,
                "tests" => config.read_tests(reader, context)?,
                "scenarios" if reader.peek_byte()? == Some(b'[') => {
                    reader.read_array(|reader| config.read_scenario(reader, context))?;
                }
                "defaultTest" => {
                    let test = read_searched_value(reader, &mut context.sanitizer)?;
                    config.scoring_functions.set_default_test(&test);
                    config.add_variables(&test);
                }
                "description" => {
                    let description = read_searched_value(reader, &mut context.sanitizer)?;
                    config.description = description.as_str().map(str::to_owned);
                }
                "extensions" | "scenarios" => {
                    let references = read_searched_value(reader, &mut context.sanitizer)?;
                    config.has_unlisted_tests |= !json::as_items(&references).is_empty();
                }
                _ => search_value(reader, &mut context.sanitizer)?,
            }
            Ok(())
        })?;
        Ok(config)
    }

    /// Returns the names of the variables that the user wrote, if the configuration lists all tests.
    pub(super) fn get_declared_variable_names(&self) -> Option<&HashSet<String>> {
        (self.test_count > 0 && !self.has_unlisted_tests).then_some(&self.variable_names)
    }

    /// Returns the number of tests, if each gives exactly one row for each column and repeat.
    pub(super) fn get_exact_test_count(&self) -> Option<usize> {
        let is_exact = self.test_count > 0 && !self.has_unlisted_tests && !self.has_expanding_tests;
        is_exact.then_some(self.test_count)
    }

    fn read_scenario(&mut self, reader: &mut JsonReader, context: &mut LoadContext) -> Result<()> {
        self.has_expanding_tests = true;
        if reader.peek_byte()? != Some(b'{') {
            self.has_unlisted_tests = true;
            return search_value(reader, &mut context.sanitizer);
        }
        reader.read_object(|reader, key| match key {
            "config" | "tests" => self.read_tests(reader, context),
            _ => search_value(reader, &mut context.sanitizer),
        })
    }

    /// Reads tests one at a time, since there can be as many as there are rows.
    fn read_tests(&mut self, reader: &mut JsonReader, context: &mut LoadContext) -> Result<()> {
        if reader.peek_byte()? != Some(b'[') {
            self.add_test(&read_searched_value(reader, &mut context.sanitizer)?);
            return Ok(());
        }
        pipeline::decode_array(
            context,
            reader,
            |reader, sanitizer, _| read_searched_value(reader, sanitizer),
            |_, test| {
                self.add_test(&test);
                Ok(())
            },
        )
    }

    fn add_test(&mut self, test: &Value) {
        self.test_count += 1;
        self.scoring_functions.add_test(test);
        self.add_variables(test);
    }

    fn add_variables(&mut self, test: &Value) {
        let vars = &test["vars"];
        let is_reference = test.is_string() || !test["path"].is_null();
        self.has_unlisted_tests |= is_reference || !(vars.is_object() || vars.is_null());
        self.has_expanding_tests |= !test["options"]["repeat"].is_null();
        for (name, value) in vars.as_object().into_iter().flatten() {
            let is_pattern =
                get_file_path(value).is_some_and(|path| path.contains(['*', '?', '{', '[']));
            self.has_expanding_tests |= value.is_array() || is_pattern;
            if !self.variable_names.contains(name) {
                self.variable_names.insert(name.clone());
            }
        }
    }
}

/// Reads the next value and reports the credentials in it to `sanitizer`.
fn read_searched_value(reader: &mut JsonReader, sanitizer: &mut TextSanitizer) -> Result<Value> {
    let value = reader.read_value()?;
    sanitizer.secrets.search_value(&value);
    Ok(value)
}

/// As [`read_searched_value`], without keeping the value.
fn search_value(reader: &mut JsonReader, sanitizer: &mut TextSanitizer) -> Result<()> {
    sanitizer.secrets.merge_from(&reader.read_value()?);
    Ok(())
}
