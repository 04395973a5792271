//! One module for each command, with its arguments and its calls to the library.

mod accept;
mod completions;
mod conversion;
mod diff;
mod export;
mod history;
mod init;
mod rank;
mod show;
mod snapshot;
mod verify;

pub(crate) use self::accept::AcceptArgs;
pub(crate) use self::completions::CompletionsArgs;
pub(crate) use self::diff::DiffArgs;
pub(crate) use self::export::ExportArgs;
pub(crate) use self::history::HistoryArgs;
pub(crate) use self::init::InitArgs;
pub(crate) use self::rank::RankArgs;
pub(crate) use self::show::ShowArgs;
pub(crate) use self::snapshot::SnapshotArgs;
pub(crate) use self::verify::VerifyArgs;
