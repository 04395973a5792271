//! Reads an Inspect log from either of its containers.

use std::path::{Path, PathBuf};

use evalcmp_model::Run;

use super::archive::LogArchive;
use super::convert::{self, RunConverter};
use super::schema::Header;
use crate::context::{LoadContext, LoadedShard};
use crate::error::Result;
use crate::format::Format;
use crate::io::{FileSignature, InputFile};
use crate::loader::{AuxiliaryFile, FormatLoader};
use crate::metadata::RunSummary;
use crate::pipeline;
use crate::redact::SecretSet;

const FORMAT: Format = Format::new("inspect");

/// Reads Inspect logs.
pub(crate) struct InspectLoader;

impl FormatLoader for InspectLoader {
    fn format(&self) -> Format {
        FORMAT
    }

    fn detect_format(&self, signature: &FileSignature) -> bool {
        signature.is_zip || signature.has_key("eval.task")
    }

    fn load_run(&self, context: &mut LoadContext, input: &mut InputFile) -> Result<Run> {
        if input.is_zip() {
            load_archive(context, input)
        } else {
            load_json(context, input)
        }
    }

    /// Only an archive stores its header apart from its samples.
    fn read_metadata(&self, input: &InputFile) -> Result<Option<RunSummary>> {
        if !input.is_zip() {
            return Ok(None);
        }
        let header = LogArchive::open(input)?.read_header(&mut SecretSet::default())?;
        convert::summarize_header(&header).map(Some)
    }

    fn separate_shards(&self, shards: &mut [LoadedShard]) -> Result<()> {
        convert::add_sweep_axes(shards);
        Ok(())
    }

    fn migrate_v1(&self, run: &mut Run) {
        convert::migrate_v1(run);
    }

    /// Lists an eval set's index files, and the shard directories that were merged into a log.
    fn list_auxiliary_files(&self, entries: &[PathBuf]) -> Vec<AuxiliaryFile> {
        let mut files = Vec::new();
        for path in entries {
            if path.ends_with("logs.json") || path.ends_with("eval-set.json") {
                files.push(AuxiliaryFile::Index(path.clone()));
            } else if is_merged_shard_directory(path) {
                files.push(AuxiliaryFile::Covered(path.clone()));
            }
        }
        files
    }
}

fn is_merged_shard_directory(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension == "shards")
        && ["eval", "json"]
            .iter()
            .any(|extension| path.with_extension(extension).exists())
}

fn load_archive(context: &mut LoadContext, input: &InputFile) -> Result<Run> {
    let mut archive = LogArchive::open(input)?;
    let header = archive.read_header(&mut context.sanitizer.secrets)?;
    let mut converter = RunConverter::new(context);
    let members = archive.read_samples(context.options);
    pipeline::decode_members(
        context,
        members,
        convert::decode_record,
        |context, sample| {
            converter.append_record(context, sample);
            Ok(())
        },
    )?;
    converter.finish(context, &header)
}

fn load_json(context: &mut LoadContext, input: &mut InputFile) -> Result<Run> {
    let mut header = Header::default();
    let mut converter = RunConverter::new(context);
    input.read_json(|reader| {
        reader.read_object(|reader, key| {
            if key != "samples" {
                return header.read_field(reader, key, &mut context.sanitizer.secrets);
            }
            pipeline::decode_array(
                context,
                reader,
                convert::decode_record,
                |context, sample| {
                    converter.append_record(context, sample);
                    Ok(())
                },
            )
        })
    })?;
    converter.finish(context, &header)
}
