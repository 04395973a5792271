//! One file with the loader that reads it.

use std::path::Path;
use std::sync::Arc;

use evalcmp_model::{Run, RunSize};

use crate::context::{LoadContext, LoadedShard};
use crate::detect;
use crate::error::{LoadError, LoadErrorCause, Result};
use crate::io::InputFile;
use crate::loader::FormatLoader;
use crate::options::LoadOptions;
use crate::registry::FormatRegistry;

/// An open file with the loader that reads it.
pub(super) struct DetectedFile {
    pub(super) input: InputFile,
    pub(super) loader: Arc<dyn FormatLoader>,
    /// The path of its parent relative to the directory that was given. It prefixes source names.
    pub(super) subdirectory: Option<String>,
    registry: FormatRegistry,
}

impl DetectedFile {
    /// Opens `path` and selects its loader: that of the explicit format, or else the detected one.
    pub(super) fn open(
        path: &Path,
        registry: &FormatRegistry,
        options: &LoadOptions,
    ) -> Result<Self> {
        Self::from_input(InputFile::open(path, options)?, registry)
    }

    pub(super) fn from_input(mut input: InputFile, registry: &FormatRegistry) -> Result<Self> {
        let loader = detect::select_loader(&mut input, registry)
            .map_err(|error| error.with_path(&input.display_path))?;
        Ok(Self {
            input,
            loader,
            subdirectory: None,
            registry: registry.clone(),
        })
    }

    /// Whether the content has the signature of the loader's format. Only an explicit format can lack it.
    pub(super) fn has_expected_signature(&self) -> bool {
        self.loader.detect_format(&self.input.signature)
    }

    /// Prefixes `name` with `subdirectory`.
    pub(super) fn qualify_name(&self, name: &str) -> String {
        match &self.subdirectory {
            Some(subdirectory) => format!("{subdirectory}/{name}"),
            None => name.to_owned(),
        }
    }

    /// Loads a file that holds one run. `preceding_size`, that of earlier shards, counts against the limits.
    pub(super) fn load_shard(
        &mut self,
        options: &LoadOptions,
        preceding_size: RunSize,
    ) -> Result<LoadedShard> {
        let mut context =
            LoadContext::new(self.loader.format(), options).with_preceding_size(preceding_size);
        let mut run = self
            .load_run(&mut context)
            .map_err(|error| self.explain_failure(error))?;
        if run.info().fingerprint_version == 1
            && let Some(loader) = self.registry.find_loader(&run.info().format)
        {
            loader.migrate_v1(&mut run);
        }
        let mut shard = context.finish(run, self.input.describe_source()?);
        shard.loaded.depends_on_file_names = self.loader.depends_on_file_names();

        let provenance = &mut shard.loaded.run.info_mut().provenance;
        provenance.name = self.qualify_name(&provenance.name);
        for source in &mut provenance.sources {
            source.name = self.qualify_name(&source.name);
        }
        Ok(shard)
    }

    /// Adds the path to `error`. If the explicit format does not fit the file, says what the file is instead.
    pub(super) fn explain_failure(&mut self, mut error: LoadError) -> LoadError {
        if !self.has_expected_signature()
            && let Some(mismatch) =
                detect::explain_mismatch(&mut self.input, self.loader.format(), &self.registry)
        {
            error = mismatch;
        }
        error.with_path(&self.input.display_path)
    }

    fn load_run(&mut self, context: &mut LoadContext) -> Result<Run> {
        let run = self.loader.load_run(context, &mut self.input)?;
        // A loader ignores unknown keys, so it reads a file of another format as a run without cases.
        if run.cases().is_empty() && !self.has_expected_signature() {
            return Err(LoadErrorCause::NoCases(self.loader.format()).into());
        }
        Ok(run)
    }
}
