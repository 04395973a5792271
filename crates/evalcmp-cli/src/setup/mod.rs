//! The files that `evalcmp init` creates.

mod new_files;
mod policy_template;
mod run_profile;
mod workflow;

pub(crate) use self::new_files::{NewFile, create_files};
pub(crate) use self::policy_template::format_policy;
pub(crate) use self::run_profile::RunProfile;
pub(crate) use self::workflow::{CiProvider, Workflow};
