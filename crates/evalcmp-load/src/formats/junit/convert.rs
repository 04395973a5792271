//! Converts the elements of a report into a run.

use evalcmp_model::{CaseBuilder, CaseFilterSyntax, Run, text};
use quick_xml::events::{BytesStart, Event};

use super::completeness::{self, NodeSummary};
use super::location::LocationTable;
use super::repeats::RepeatBuffer;
use super::suite::{Dialect, Suite};
use super::testcase::TestCase;
use crate::context::LoadContext;
use crate::error::{Limit, LoadErrorCause, Result};
use crate::io::InputFile;
use crate::limits;
use crate::redact;
use crate::syntax::xml::{self, XmlReader, find_attributes};

pub(super) fn load_report(context: &mut LoadContext, input: &mut InputFile) -> Result<Run> {
    let mut converter = ReportConverter {
        suite: Suite::new(context.builder.next_case_id()),
        context,
        outer_suites: Vec::new(),
        test: TestCase::default(),
        locations: LocationTable::default(),
        repeats: RepeatBuffer::default(),
        node_summary: NodeSummary::default(),
    };
    xml::read_document(input, |reader| converter.read_elements(reader))?;
    converter.finish()
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum ElementKind {
    /// `testsuites`.
    SuiteList,
    /// `testsuite`.
    Suite,
    Other,
}

struct ReportConverter<'a, 'o> {
    context: &'a mut LoadContext<'o>,
    /// The innermost open suite.
    suite: Suite,
    /// The suites around it, outermost first.
    outer_suites: Vec<Suite>,
    test: TestCase,
    locations: LocationTable,
    repeats: RepeatBuffer,
    node_summary: NodeSummary,
}

impl ReportConverter<'_, '_> {
    fn read_elements(&mut self, reader: &mut XmlReader) -> Result<()> {
        let mut buffer = Vec::new();
        let mut open_elements = Vec::new();
        loop {
            match reader.read_event(&mut buffer)? {
                Event::Start(element) if is_testcase(&element) => {
                    self.read_testcase(&element, Some(reader))?;
                }
                Event::Empty(element) if is_testcase(&element) => {
                    self.read_testcase(&element, None)?;
                }
                Event::Start(element) => {
                    let kind = self.open_element(&element, open_elements.last().copied())?;
                    open_elements.push(kind);
                    if open_elements.len() > limits::MAX_NESTING_DEPTH {
                        return Err(Limit::Nesting.into());
                    }
                }
                Event::Empty(element) => {
                    let kind = self.open_element(&element, open_elements.last().copied())?;
                    self.close_element(kind);
                }
                Event::End(_) => {
                    if let Some(kind) = open_elements.pop() {
                        self.close_element(kind);
                    }
                }
                Event::Comment(comment) if comment.contains("org.testng") => {
                    self.suite.dialect = Dialect::TestNg;
                }
                Event::Comment(comment) => self.node_summary.read_comment(&comment),
                Event::Eof if open_elements.is_empty() => return Ok(()),
                Event::Eof => return Err(LoadErrorCause::Truncated.into()),
                _ => {}
            }
        }
    }

    fn open_element(
        &mut self,
        element: &BytesStart,
        parent: Option<ElementKind>,
    ) -> Result<ElementKind> {
        match element.local_name().as_ref() {
            "testsuites" => {
                self.open_suite(element)?;
                return Ok(ElementKind::SuiteList);
            }
            "testsuite" => {
                self.open_suite(element)?;
                return Ok(ElementKind::Suite);
            }
            "property" => self.read_suite_property(element)?,
            "failure" | "error" if parent != Some(ElementKind::Other) => {
                self.mark_unfinished(Some(completeness::describe_suite_failure(&self.suite)));
            }
            _ => {}
        }
        Ok(ElementKind::Other)
    }

    fn open_suite(&mut self, element: &BytesStart) -> Result<()> {
        let mut suite =
            Suite::from_element(element, &self.suite, self.context.builder.next_case_id())?;
        let info = self.context.builder.info();
        if info.time.is_none() {
            info.time = suite.timestamp.take();
        }
        if suite.dialect == Dialect::Pytest {
            info.selector = Some(CaseFilterSyntax::Keywords("-k".to_owned()));
        }
        self.outer_suites
            .push(std::mem::replace(&mut self.suite, suite));
        self.repeats.open_suite();
        Ok(())
    }

    fn close_element(&mut self, kind: ElementKind) {
        if kind == ElementKind::Other {
            return;
        }
        self.repeats
            .close_suite(&self.suite, &mut self.context.builder);
        self.mark_unfinished(completeness::check_suite(&self.suite));
        if kind == ElementKind::Suite && self.suite.failure_count > 0 {
            self.node_summary.count_explained_failure();
        }
        if let Some(mut parent) = self.outer_suites.pop() {
            parent.failure_count += self.suite.failure_count;
            self.suite = parent;
        }
    }

    /// A suite's properties can include every system property of a JVM, so they are searched for
    /// secrets and never stored.
    fn read_suite_property(&mut self, element: &BytesStart) -> Result<()> {
        let [name, value] =
            find_attributes(element, ["name", "value"])?.map(Option::unwrap_or_default);
        if name == "go.version" {
            self.suite.dialect = Dialect::Go;
        }
        self.context.sanitizer.secrets.search_field(&name, &value);
        Ok(())
    }

    /// Reads the testcase that `element` opens. `content_reader` is `None` if the element is empty.
    fn read_testcase(
        &mut self,
        element: &BytesStart,
        content_reader: Option<&mut XmlReader>,
    ) -> Result<()> {
        let test = &mut self.test;
        test.read_attributes(element, &self.suite.name, &mut self.context.sanitizer)?;
        if let Some(reader) = content_reader {
            test.read_children(reader, self.context, self.repeats.size())?;
        }

        self.suite.count_testcase(test);
        if test.result.status.is_failure_or_error() && !test.markers.is_todo {
            self.node_summary.count_explained_failure();
        }
        self.mark_unfinished(completeness::check_testcase(&self.test, &self.suite));
        if !self.test.markers.is_interrupted {
            self.append_testcase();
        }
        self.context.check_pending_size(self.repeats.size())
    }

    fn append_testcase(&mut self) {
        let result = std::mem::take(&mut self.test.result);
        let location = self.locations.intern_location(&self.test, &self.suite);
        let mut case = self.context.builder.case(match location {
            Some(location) => self.locations.build_case_key(&self.test.id, location),
            None => self.test.id.as_str().into(),
        });
        set_tags(&mut case, &self.test, &self.suite);
        if !case.is_new() {
            self.repeats.push_repeat(case.id(), result);
            return;
        }
        if let Some(location) = location {
            self.locations.add_case(location, case.id());
        }
        result.append_to_case(&mut case, 0);
    }

    /// Records `reason`, if there is one and it is the first.
    fn mark_unfinished(&mut self, reason: Option<String>) {
        if let Some(reason) = reason {
            let unfinished = &mut self.context.builder.info().unfinished;
            unfinished.get_or_insert_with(|| redact::redact_credentials(&reason).into_owned());
        }
    }

    fn finish(mut self) -> Result<Run> {
        self.mark_unfinished(self.node_summary.check_counts());
        let context = self.context;
        self.repeats.close_suite(&self.suite, &mut context.builder);
        context.check_limits()?;
        self.locations
            .finish(&mut context.builder, &mut context.sanitizer);
        if !self.repeats.duplicate_names().is_empty() {
            let names = text::quote_list(self.repeats.duplicate_names());
            context.add_warning(format!(
                "Tests that share a name count as attempts of one, so a swap among them cannot be seen: {names}."
            ));
        }
        Ok(context.builder.finish())
    }
}

/// Tags `case` with the properties of `test`, and with its class and project unless a property has that name.
fn set_tags(case: &mut CaseBuilder, test: &TestCase, suite: &Suite) {
    for tag in &test.tags {
        case.set_tag(tag.key(), tag.value());
    }
    for (key, value) in [("class", test.class()), ("project", &suite.project)] {
        // By default, jest-junit repeats the name of a test as its class.
        let is_category = !value.is_empty() && value != test.name();
        if is_category && test.tags.iter().all(|tag| tag.key() != key) {
            case.set_tag(key, value);
        }
    }
}

fn is_testcase(element: &BytesStart) -> bool {
    element.local_name().as_ref() == "testcase"
}
