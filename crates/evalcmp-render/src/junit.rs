//! Writes a comparison as JUnit XML, which GitLab and Jenkins display natively.

use std::io::{self, Write};

use evalcmp_diff::Diff;
use quick_xml::events::{BytesDecl, BytesText, Event};
use quick_xml::{ElementWriter, Writer};

use crate::document::Line;
use crate::escape::to_single_line;
use crate::string_output::write_to_string;
use crate::view::{FindingScope, FindingTable, FindingView, View};

const SUITE_NAME: &str = "evalcmp";

/// Returns the output of [`write_junit`].
pub fn junit(diff: &Diff) -> String {
    write_to_string(|output| write_junit(diff, output))
}

/// Writes one test case for the gate and one for each listed check. The cases of blocking checks fail.
/// `output` should be buffered.
pub fn write_junit(diff: &Diff, output: impl Write) -> io::Result<()> {
    let test_count = (diff.changes.len() + 1).to_string();
    let failure_count = (diff.blockers().len() + usize::from(!diff.passed())).to_string();
    let attributes = [
        ("name", SUITE_NAME),
        ("tests", &test_count),
        ("failures", &failure_count),
        ("errors", "0"),
    ];
    let mut xml = Writer::new_with_indent(output, ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuites")
        .with_attributes(attributes)
        .write_inner_content(|xml| {
            xml.create_element("testsuite")
                .with_attributes(attributes)
                .write_inner_content(|xml| write_test_cases(xml, diff))?;
            Ok(())
        })?;
    writeln!(xml.get_mut())
}

fn write_test_cases(xml: &mut Writer<impl Write>, diff: &Diff) -> io::Result<()> {
    write_gate_case(xml, diff)?;
    for finding in FindingTable::new(diff, FindingScope::All).iter() {
        write_finding_case(xml, finding)?;
    }
    Ok(())
}

fn write_gate_case(xml: &mut Writer<impl Write>, diff: &Diff) -> io::Result<()> {
    let view = View::from(diff);
    let verdict = view.verdict.to_plain_text();
    let explanations = Line::join(" ", view.explanations).to_plain_text();
    start_test_case(xml, SUITE_NAME, "gate").write_inner_content(|xml| {
        if !diff.passed() {
            return write_failure(xml, &verdict, &explanations);
        }
        // A pass can have caveats, such as waived losses.
        let summary = if explanations.is_empty() {
            verdict
        } else {
            format!("{verdict}; {explanations}")
        };
        xml.create_element("system-out")
            .write_text_content(BytesText::new(&to_single_line(&summary)))?;
        Ok(())
    })?;
    Ok(())
}

fn write_finding_case(xml: &mut Writer<impl Write>, finding: FindingView) -> io::Result<()> {
    let test_case = start_test_case(xml, &finding.change.case_id, &finding.change.check);
    if finding.change.is_blocking() {
        let message = format!(
            "{}: {}",
            finding.build_kind().to_plain_text(),
            finding.format_results()
        );
        let detail = finding.build_failing_attempt().to_plain_text();
        test_case.write_inner_content(|xml| write_failure(xml, &message, &detail))?;
    } else {
        test_case.write_empty()?;
    }
    Ok(())
}

fn start_test_case<'xml, W: Write>(
    xml: &'xml mut Writer<W>,
    class_name: &str,
    name: &str,
) -> ElementWriter<'xml, W> {
    xml.create_element("testcase")
        .with_attribute(("classname", &*to_single_line(class_name)))
        .with_attribute(("name", &*to_single_line(name)))
}

fn write_failure(xml: &mut Writer<impl Write>, message: &str, detail: &str) -> io::Result<()> {
    let content = format!("{message}; {detail}");
    xml.create_element("failure")
        .with_attribute(("message", &*to_single_line(message)))
        .write_text_content(BytesText::new(&to_single_line(&content)))?;
    Ok(())
}
