//! Registers JUnit XML as a format.

use evalcmp_model::Run;

use super::convert;
use crate::context::LoadContext;
use crate::error::Result;
use crate::format::Format;
use crate::io::{FileSignature, InputFile};
use crate::loader::{DirectoryLayout, FormatLoader};

const FORMAT: Format = Format::new("junit");

/// Reads JUnit XML.
pub(crate) struct JunitLoader;

impl FormatLoader for JunitLoader {
    fn format(&self) -> Format {
        FORMAT
    }

    fn detect_format(&self, signature: &FileSignature) -> bool {
        matches!(
            signature.xml_root.as_deref(),
            Some("testsuites" | "testsuite")
        )
    }

    fn load_run(&self, context: &mut LoadContext, input: &mut InputFile) -> Result<Run> {
        convert::load_report(context, input)
    }

    fn directory_layout(&self) -> DirectoryLayout {
        DirectoryLayout::ShardsOrRepeats
    }
}
