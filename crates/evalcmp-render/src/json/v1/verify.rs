//! The JSON of `evalcmp verify`.

use std::io::{self, Write};

use evalcmp_diff::Diff;
use serde::Serialize;

use crate::json::serialize::write_document;

/// The result of verifying a report directory that is consistent.
#[derive(Clone, Copy, Debug)]
pub struct Verification<'a> {
    /// The comparison, recomputed from the stored inputs.
    pub diff: Option<&'a Diff>,
    /// The reason that this version refuses to compare the stored inputs, if `diff` is `None`.
    pub refusal: Option<&'a str>,
    /// Whether the report counts as having passed the gate.
    pub gate_passed: bool,
    /// The verdict in the stored `diff.json`.
    pub stored_gate_passed: bool,
    /// Whether this version's findings differ from the stored ones.
    pub findings_differ: bool,
    /// The files whose digests were checked.
    pub files: &'a [String],
    /// The evalcmp version that wrote the report, if it is not this version.
    pub other_version: Option<&'a str>,
}

#[derive(Serialize)]
struct SuccessDocument<'a> {
    blocking_changes: Option<usize>,
    files: &'a [String],
    findings_differ: bool,
    gate_passed: bool,
    kind: &'static str,
    other_version: Option<&'a str>,
    passed: bool,
    recomputed_gate_passed: bool,
    refusal: Option<&'a str>,
    stored_gate_passed: bool,
    verified: bool,
}

#[derive(Serialize)]
struct ErrorDocument<'a> {
    error: &'a str,
    verified: bool,
}

/// Writes a successful verification as JSON.
pub fn write_verification(verification: &Verification, output: impl Write) -> io::Result<()> {
    let document = SuccessDocument {
        blocking_changes: verification.diff.map(|diff| diff.blockers().len()),
        files: verification.files,
        findings_differ: verification.findings_differ,
        gate_passed: verification.gate_passed,
        kind: "diff",
        other_version: verification.other_version,
        passed: verification.gate_passed,
        recomputed_gate_passed: verification.diff.is_some_and(Diff::passed),
        refusal: verification.refusal,
        stored_gate_passed: verification.stored_gate_passed,
        verified: true,
    };
    write_document(&document, output)
}

/// Writes a failed verification as JSON, with `message` as its cause.
pub fn write_verification_error(message: &str, output: impl Write) -> io::Result<()> {
    let document = ErrorDocument {
        error: message,
        verified: false,
    };
    write_document(&document, output)
}
