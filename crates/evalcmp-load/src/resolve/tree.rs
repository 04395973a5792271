//! One directory tree with the loader that reads it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use evalcmp_model::RunSize;

use crate::context::{LoadContext, LoadedShard};
use crate::error::Result;
use crate::io::{format_relative_path, get_file_name};
use crate::loader::{FormatLoader, TreeLoader};
use crate::options::LoadOptions;
use crate::registry::FormatRegistry;
use crate::tree::TreeRoot;

/// A directory that holds one run, whose loader decides which of its files to read.
#[derive(Clone)]
pub(super) struct DetectedTree {
    pub(super) directory: PathBuf,
    pub(super) loader: Arc<dyn FormatLoader>,
    tree_loader: &'static dyn TreeLoader,
    /// The directory that was given: `directory` or one of its ancestors.
    root: PathBuf,
}

impl DetectedTree {
    /// Returns the tree at `directory`, if the explicit format, or else any format, detects one.
    pub(super) fn detect(directory: &Path, root: &Path, registry: &FormatRegistry) -> Option<Self> {
        let loaders = registry
            .get_explicit_loader()
            .map_or(registry.loaders(), std::slice::from_ref);
        for loader in loaders {
            if let Some(tree_loader) = loader.as_tree_loader()
                && tree_loader.detect_tree(directory)
            {
                return Some(Self {
                    directory: directory.to_owned(),
                    loader: Arc::clone(loader),
                    tree_loader,
                    root: root.to_owned(),
                });
            }
        }
        None
    }

    /// Loads the run. `preceding_size`, that of earlier shards, counts against the limits.
    pub(super) fn load_shard(
        &self,
        options: &LoadOptions,
        preceding_size: RunSize,
    ) -> Result<LoadedShard> {
        let mut context =
            LoadContext::new(self.loader.format(), options).with_preceding_size(preceding_size);
        let run = self
            .tree_loader
            .load_tree(&mut context, TreeRoot(&self.root), &self.directory)
            .map_err(|error| error.with_path(&self.directory))?;
        let name = if self.directory == self.root {
            get_file_name(&self.directory)
        } else {
            format_relative_path(&self.directory, &self.root)
        };
        let mut shard = context.finish_named(run, name);
        shard.loaded.is_directory = true;
        shard.loaded.depends_on_file_names = true;
        Ok(shard)
    }
}
