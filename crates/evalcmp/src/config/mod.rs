//! Settings: [`PartialOptions`] from the policy file and from flags are merged, then resolved into [`Options`].

#[cfg(feature = "policy-file")]
mod accept_entry;
#[cfg(feature = "policy-file")]
mod acceptance_writer;
#[cfg(feature = "policy-file")]
mod base_revision;
#[cfg(feature = "policy-file")]
mod check_entry;
#[cfg(feature = "policy-file")]
mod keyword;
#[cfg(feature = "policy-file")]
mod named_settings;
mod options;
#[cfg(feature = "policy-file")]
mod partial_options;
#[cfg(feature = "policy-file")]
mod policy_file;
#[cfg(feature = "policy-file")]
mod rename_entry;
#[cfg(feature = "policy-file")]
mod sources;
#[cfg(feature = "policy-file")]
mod table_options;
#[cfg(feature = "policy-file")]
mod unknown_keys;

#[cfg(feature = "policy-file")]
pub(crate) use self::base_revision::{record_baseline_edit, redirect_files_to_base};
pub use self::options::{InputStorage, Options};
#[cfg(feature = "policy-file")]
pub use self::{
    acceptance_writer::{prune_acceptances, record_acceptances},
    named_settings::SettingError,
    partial_options::PartialOptions,
    sources::ConfigSources,
};
