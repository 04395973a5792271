//! Registers the output of lm-evaluation-harness as a format.

use std::path::{Path, PathBuf};

use evalcmp_model::{CaseFilterSyntax, Run};

use super::{convert, files, settings};
use crate::context::LoadContext;
use crate::error::Result;
use crate::format::Format;
use crate::io::{FileSignature, InputFile};
use crate::loader::{AuxiliaryFile, FormatLoader};

const FORMAT: Format = Format::new("lm-eval");

/// Reads lm-evaluation-harness results and samples.
#[derive(Default)]
pub(crate) struct LmEvalLoader {
    index: files::RunFileIndex,
}

impl FormatLoader for LmEvalLoader {
    fn format(&self) -> Format {
        FORMAT
    }

    fn detect_format(&self, signature: &FileSignature) -> bool {
        is_samples_file(signature)
            || signature.has_key("n-shot")
            || signature.has_key("group_subtasks")
    }

    fn load_run(&self, context: &mut LoadContext, input: &mut InputFile) -> Result<Run> {
        let syntax = CaseFilterSyntax::NumbersByTask("--samples".to_owned());
        context.builder.info().selector = Some(syntax);
        if is_samples_file(&input.signature) {
            convert::load_from_samples(context, input, &self.index)?;
        } else {
            convert::load_from_results(context, input, &self.index)?;
        }
        Ok(context.builder.finish())
    }

    fn migrate_v1(&self, run: &mut Run) {
        settings::digest_free_text_settings(run.info_mut());
    }

    fn list_auxiliary_files(&self, entries: &[PathBuf]) -> Vec<AuxiliaryFile> {
        let samples_paths = files::filter_covered_samples(entries);
        samples_paths.cloned().map(AuxiliaryFile::Covered).collect()
    }

    fn list_sibling_files(&self, path: &Path) -> Vec<PathBuf> {
        let mut paths = Vec::from_iter(self.index.find_samples_files(path).into_values());
        paths.extend(self.index.find_results_file(path));
        paths
    }

    fn depends_on_file_names(&self) -> bool {
        true
    }
}

fn is_samples_file(signature: &FileSignature) -> bool {
    signature.has_key("doc_id")
        && (signature.has_key("resps") || signature.has_key("filtered_resps"))
}
