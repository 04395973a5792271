//! Registers DeepEval's test runs as a format.

use evalcmp_model::Run;

use super::convert;
use crate::context::LoadContext;
use crate::error::Result;
use crate::format::Format;
use crate::io::{FileSignature, InputFile};
use crate::loader::{DirectoryLayout, FormatLoader};

const FORMAT: Format = Format::new("deepeval");

/// A test-run file has at least one of these keys.
const SIGNATURE_KEYS: [&str; 4] = [
    "testCases",
    "conversationalTestCases",
    "testRunData",
    "testRunLink",
];

/// Reads DeepEval test runs.
pub(crate) struct DeepEvalLoader;

impl FormatLoader for DeepEvalLoader {
    fn format(&self) -> Format {
        FORMAT
    }

    fn detect_format(&self, signature: &FileSignature) -> bool {
        SIGNATURE_KEYS.iter().any(|key| signature.has_key(key))
    }

    fn load_run(&self, context: &mut LoadContext, input: &mut InputFile) -> Result<Run> {
        convert::load_test_run(context, input)
    }

    fn migrate_v1(&self, run: &mut Run) {
        convert::digest_free_text_settings(run.info_mut());
    }

    fn directory_layout(&self) -> DirectoryLayout {
        DirectoryLayout::WholeRuns
    }
}
