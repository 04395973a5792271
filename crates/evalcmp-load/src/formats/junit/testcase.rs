//! Parses a `testcase` element.

use std::borrow::Cow;

use evalcmp_model::{RunSize, Tag};
use quick_xml::events::{BytesStart, Event};

use super::status::Status;
use super::test_result::{Score, TestResult};
use crate::context::LoadContext;
use crate::error::{LoadErrorCause, Result};
use crate::redact::TextSanitizer;
use crate::syntax::xml::{XmlReader, find_attributes, visit_attributes};
use crate::tags;

/// One `testcase` element. A report reuses one value for all of them, to keep its allocations.
#[derive(Default)]
pub(super) struct TestCase {
    /// `class::name`, or the name alone if there is no class.
    pub(super) id: String,
    class_length: usize,
    name_offset: usize,
    /// The source file, or empty.
    pub(super) file: String,
    pub(super) result: TestResult,
    /// The number of failures and errors in the element, those of retries included.
    pub(super) failure_count: usize,
    pub(super) markers: Markers,
    /// The short properties that are not scores.
    pub(super) tags: Vec<Tag>,
}

/// What particular test runners say about a testcase beside its result.
#[derive(Default)]
pub(super) struct Markers {
    /// pytest: it has no `name` and no `classname` attribute, because it was interrupted.
    pub(super) is_interrupted: bool,
    /// pytest: it stands for a module that could not be imported.
    pub(super) is_collection_failure: bool,
    /// Node.js: it is marked `todo`, so its failure is not counted in the summary.
    pub(super) is_todo: bool,
    /// Xcode: it is one of several executions of its test.
    pub(super) is_repetition: bool,
}

/// What a child element such as `failure` says about a try.
struct TryReport {
    status: Status,
    position: TryPosition,
}

/// The position of a try relative to the one that decides the testcase's status.
enum TryPosition {
    Earlier,
    Deciding,
    Later,
}

impl TryReport {
    fn from_element_name(name: &str) -> Option<Self> {
        let (status, position) = match name {
            "failure" => (Status::Failure, TryPosition::Deciding),
            "error" => (Status::Error, TryPosition::Deciding),
            "skipped" => (Status::Skipped, TryPosition::Deciding),
            "flakyFailure" => (Status::Failure, TryPosition::Earlier),
            "flakyError" => (Status::Error, TryPosition::Earlier),
            "rerunFailure" => (Status::Failure, TryPosition::Later),
            "rerunError" => (Status::Error, TryPosition::Later),
            _ => return None,
        };
        Some(Self { status, position })
    }
}

impl TestCase {
    /// The `classname` attribute, or else the name of the enclosing suite.
    pub(super) fn class(&self) -> &str {
        &self.id[..self.class_length]
    }

    pub(super) fn name(&self) -> &str {
        &self.id[self.name_offset..]
    }

    /// Resets this value to the testcase that `element` opens.
    pub(super) fn read_attributes(
        &mut self,
        element: &BytesStart,
        suite_name: &str,
        sanitizer: &mut TextSanitizer,
    ) -> Result<()> {
        self.file.clear();
        self.tags.clear();
        self.result = TestResult::default();
        self.failure_count = 0;
        let mut class = None;
        let mut name = None;
        visit_attributes(element, |key, value| match key {
            "classname" => class = Some(value),
            "name" => name = Some(value),
            "file" => self.file.push_str(&value),
            "time" => self.result.duration_seconds = value.parse().ok(),
            "status" | "result" => match Status::from_attribute(&value) {
                Status::Unknown => self.result.merge_status(
                    Status::Unknown,
                    sanitizer.sanitize_evidence(&format!("unknown {key}: {value}")),
                ),
                status if status > self.result.status => {
                    self.result.merge_status(status, String::new());
                }
                _ => {}
            },
            _ => {}
        })?;
        self.markers = Markers {
            is_interrupted: class.is_none() && name.is_none(),
            ..Markers::default()
        };

        self.id.clear();
        self.id.push_str(match class.as_deref() {
            None | Some("") => suite_name,
            Some(class) => class,
        });
        self.class_length = self.id.len();
        if !self.id.is_empty() {
            self.id.push_str("::");
        }
        self.name_offset = self.id.len();
        self.id.push_str(&name.unwrap_or_default());
        Ok(())
    }

    /// Reads up to the end tag of the testcase.
    pub(super) fn read_children(
        &mut self,
        reader: &mut XmlReader,
        context: &mut LoadContext,
        buffered_size: RunSize,
    ) -> Result<()> {
        let mut buffer = Vec::new();
        let mut depth = 0usize;
        loop {
            let (element, has_content) = match reader.read_event(&mut buffer)? {
                Event::Start(element) => (element, true),
                Event::Empty(element) => (element, false),
                Event::End(_) if depth == 0 => return Ok(()),
                Event::End(_) => {
                    depth -= 1;
                    continue;
                }
                Event::Eof => return Err(LoadErrorCause::Truncated.into()),
                _ => continue,
            };
            let mut read_content = || match has_content {
                true => reader.read_truncated_element_text(),
                false => Ok(String::new()),
            };
            match element.local_name().as_ref() {
                "testcase" => return Err(LoadErrorCause::NestedTestCase.into()),
                "property" => {
                    self.read_property(&element, &read_content()?, &mut context.sanitizer)?;
                }
                name if let Some(report) = TryReport::from_element_name(name) => {
                    self.read_try(report, &element, &read_content()?, &mut context.sanitizer)?;
                }
                _ => depth += usize::from(has_content),
            }
            context.check_pending_size(buffered_size + self.result.estimate_size())?;
        }
    }

    fn read_try(
        &mut self,
        report: TryReport,
        element: &BytesStart,
        content: &str,
        sanitizer: &mut TextSanitizer,
    ) -> Result<()> {
        let [kind, message] =
            find_attributes(element, ["type", "message"])?.map(Option::unwrap_or_default);
        self.markers.is_collection_failure |= message == "collection failure";
        self.markers.is_todo |= kind == "todo";
        self.failure_count += usize::from(report.status.is_failure_or_error());

        // A traceback shows the arguments of each call.
        sanitizer.secrets.search_text(content);
        let element_name = element.local_name();
        let kind = if kind.is_empty() {
            element_name.as_ref()
        } else {
            &kind
        };
        let message = match message.trim() {
            "" => content.lines().next().unwrap_or_default(),
            _ => &message,
        };
        let evidence = sanitizer.sanitize_evidence(&format_evidence(kind, message));

        let status = report.status;
        match report.position {
            TryPosition::Earlier => self.result.push_earlier_try(status.to_attempt(evidence)),
            TryPosition::Deciding => self.result.merge_status(status, evidence),
            TryPosition::Later => self.result.push_later_try(status.to_attempt(evidence)),
        }
        Ok(())
    }

    /// Reads a property, whose value is its `value` attribute or else its `content`.
    fn read_property(
        &mut self,
        element: &BytesStart,
        content: &str,
        sanitizer: &mut TextSanitizer,
    ) -> Result<()> {
        let [name, value_attribute] = find_attributes(element, ["name", "value"])?;
        let name = name.unwrap_or_default();
        let value = value_attribute.as_deref().unwrap_or(content.trim());
        sanitizer.secrets.search_field(&name, value);
        if Score::is_score_name(&name) {
            let mut score = Score::from_property(&name, value, sanitizer);
            if value_attribute.is_none() {
                score = score.added_in_v2();
            }
            self.result.push_score(score);
        } else if name == "repetition" {
            self.markers.is_repetition = true;
        } else if self.tags.len() < tags::MAX_TAG_COUNT {
            let value = if value.is_empty() {
                Tag::FLAG_VALUE
            } else {
                value
            };
            self.tags.extend(tags::create_tag(&name, value));
        }
        Ok(())
    }
}

fn format_evidence<'a>(kind: &'a str, message: &'a str) -> Cow<'a, str> {
    if message.is_empty() {
        kind.into()
    } else if message.starts_with(kind) {
        message.into()
    } else {
        format!("{kind}: {message}").into()
    }
}
