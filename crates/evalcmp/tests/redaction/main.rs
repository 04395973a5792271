//! Credentials stay out of every output, and redacting them changes no result.

mod copied_inputs;
mod invariance;
mod planted_credentials;
mod support;
mod v1_snapshots;
