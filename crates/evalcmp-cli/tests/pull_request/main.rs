//! The gate of a pull request, in temporary git repositories: `--base-ref`, stale results and the GitHub Action.
#![cfg(unix)]

mod acceptances;
mod action_base;
mod action_comment;
mod base_ref;
mod init_workflow;
mod repository;
mod stale_results;
