//! Reading files from a git revision, through the `git` program.

mod command;
mod extraction;
mod repository;
mod revision;

pub(crate) use self::extraction::RevisionCheckout;
