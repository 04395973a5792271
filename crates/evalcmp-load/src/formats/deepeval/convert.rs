//! Builds a run from the fields of a test-run file.

use evalcmp_model::{CaseKey, Direction, Headline, Run, RunInfo};
use foldhash::HashMap;
use serde_json::Value;

use super::decode::{self, DecodedCase};
use crate::context::LoadContext;
use crate::error::{LoadErrorCause, Result};
use crate::io::InputFile;
use crate::syntax::json::JsonReader;
use crate::{pipeline, redact};

pub(super) fn load_test_run(context: &mut LoadContext, input: &mut InputFile) -> Result<Run> {
    let mut converter = TestRunConverter::default();
    input.read_json(|reader| {
        reader.read_object(|reader, key| match key {
            // `.latest_test_run.json` wraps the run.
            "testRunData" => {
                reader.read_object(|reader, key| converter.read_field(context, reader, key))
            }
            _ => converter.read_field(context, reader, key),
        })
    })?;
    converter.finish(context)
}

/// Replaces each setting that is free text, such as a prompt among the hyperparameters, with a digest.
pub(super) fn digest_free_text_settings(info: &mut RunInfo) {
    for value in info.settings.values_mut() {
        *value = redact::digest_free_text(value).into_owned();
    }
}

#[derive(Default)]
struct TestRunConverter {
    /// By check name. DeepEval stores no direction, and has reversed some between releases.
    directions: HashMap<String, Direction>,
    has_case_list: bool,
    judged_case_count: usize,
    passed_case_count: usize,
}

impl TestRunConverter {
    fn read_field(
        &mut self,
        context: &mut LoadContext,
        reader: &mut JsonReader,
        key: &str,
    ) -> Result<()> {
        match key {
            "testCases" | "conversationalTestCases" => {
                self.has_case_list = true;
                pipeline::decode_array(
                    context,
                    reader,
                    |reader, sanitizer, _| decode::decode_record(reader, sanitizer),
                    |context, decoded| {
                        self.append_record(context, decoded);
                        Ok(())
                    },
                )
            }
            "hyperparameters" => reader.read_object(|reader, name| {
                let value: Value = reader.read_value()?;
                let secrets = &mut context.sanitizer.secrets;
                secrets.search_field(name, value.as_str().unwrap_or_default());
                context.record_setting(name, &value);
                Ok(())
            }),
            "identifier" | "datasetAlias" => {
                context.record_setting(key, &reader.read_value()?);
                Ok(())
            }
            _ => reader.skip_value(),
        }
    }

    fn append_record(&mut self, context: &mut LoadContext, decoded: DecodedCase) {
        let key = CaseKey::new(&decoded.name).with_fingerprint(decoded.fingerprint);
        let mut case = context.builder.case(key);
        if case.is_new() {
            case.set_text(decoded.text).set_hint(decoded.hint);
        }
        for tag in &decoded.tags {
            case.set_tag(tag.key(), tag.value());
        }
        let index = case.get_next_index();
        case.set_trial(index, decoded.trial);
        for check in decoded.checks {
            case.record_at(index, &check.spec, check.attempt);
            let Some(direction) = check.direction else {
                continue;
            };
            match self.directions.get_mut(check.spec.name()) {
                Some(known) if *known != direction => *known = Direction::Unknown,
                Some(_) => {}
                None => {
                    _ = self
                        .directions
                        .insert(check.spec.name().to_owned(), direction)
                }
            }
        }
        if let Some(passed) = decoded.passed {
            self.judged_case_count += 1;
            self.passed_case_count += usize::from(passed);
        }
    }

    fn finish(self, context: &mut LoadContext) -> Result<Run> {
        if !self.has_case_list {
            return Err(LoadErrorCause::UploadedRunLink.into());
        }
        if self.judged_case_count > 0 {
            context.builder.info().headline = Some(Headline {
                name: "tests passed".to_owned(),
                value: self.passed_case_count as f64 / self.judged_case_count as f64,
            });
        }
        digest_free_text_settings(context.builder.info());
        context.skip_absent_attempts()?;
        let mut run = context.builder.finish();
        run.update_checks(|spec| {
            let direction = self.directions.get(spec.name());
            spec.direction = direction.copied().unwrap_or(Direction::Unknown);
        });
        Ok(run)
    }
}
