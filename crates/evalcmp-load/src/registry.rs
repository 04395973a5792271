//! The formats that this build reads, and their loaders.

use std::sync::Arc;

use crate::format::Format;
use crate::formats;
use crate::loader::FormatLoader;
use crate::options::LoadOptions;
use crate::snapshot::SnapshotLoader;

/// The loaders for one set of `LoadOptions`.
#[derive(Clone)]
pub(crate) struct FormatRegistry {
    /// In detection order, starting with the snapshot loader.
    loaders: Arc<[Arc<dyn FormatLoader>]>,
    explicit_format: Option<Format>,
}

impl FormatRegistry {
    /// Creates the loaders. A loader that has settings of its own takes them from `options` here.
    pub(crate) fn new(options: &LoadOptions) -> Self {
        let loaders: Vec<Arc<dyn FormatLoader>> = vec![
            Arc::new(SnapshotLoader),
            // It precedes Inspect, which takes any zip archive, and the evalcmp format.
            #[cfg(feature = "table")]
            Arc::new(formats::table::TableLoader {
                mapping: options.table.clone(),
            }),
            #[cfg(feature = "inspect")]
            Arc::new(formats::inspect::InspectLoader),
            #[cfg(feature = "promptfoo")]
            Arc::new(formats::promptfoo::PromptfooLoader),
            #[cfg(feature = "junit")]
            Arc::new(formats::junit::JunitLoader),
            #[cfg(feature = "protest")]
            Arc::new(formats::protest::ProtestLoader),
            #[cfg(feature = "lm-eval")]
            Arc::new(formats::lm_eval::LmEvalLoader::default()),
            #[cfg(feature = "deepeval")]
            Arc::new(formats::deepeval::DeepEvalLoader),
            #[cfg(feature = "pydantic-evals")]
            Arc::new(formats::pydantic::PydanticLoader),
            #[cfg(feature = "harbor")]
            Arc::new(formats::harbor::HarborLoader),
            #[cfg(feature = "swe-bench")]
            Arc::new(formats::swe_bench::SweBenchLoader),
            #[cfg(feature = "evalite")]
            Arc::new(formats::evalite::EvaliteLoader),
            Arc::new(formats::native::NativeLoader),
        ];
        Self {
            loaders: loaders.into(),
            explicit_format: options.format,
        }
    }

    /// Every loader, in detection order.
    pub(crate) fn loaders(&self) -> &[Arc<dyn FormatLoader>] {
        &self.loaders
    }

    pub(crate) fn get_snapshot_loader(&self) -> &Arc<dyn FormatLoader> {
        &self.loaders[0]
    }

    /// Returns the loader of `LoadOptions::format`, if that is set.
    pub(crate) fn get_explicit_loader(&self) -> Option<&Arc<dyn FormatLoader>> {
        self.find_loader(self.explicit_format?.name())
    }

    pub(crate) fn find_loader(&self, format_name: &str) -> Option<&Arc<dyn FormatLoader>> {
        let mut loaders = self.loaders.iter();
        loaders.find(|loader| loader.format().name() == format_name)
    }
}

impl Format {
    /// Returns the formats that this build reads, in detection order.
    pub fn list_all() -> Vec<Self> {
        let registry = FormatRegistry::new(&LoadOptions::default());
        let loaders_without_snapshot = &registry.loaders[1..];
        loaders_without_snapshot
            .iter()
            .map(|loader| loader.format())
            .collect()
    }

    /// Returns the format called `name`, if this build reads it.
    pub fn named(name: &str) -> Option<Self> {
        Self::list_all()
            .into_iter()
            .find(|format| format.name() == name)
    }
}
