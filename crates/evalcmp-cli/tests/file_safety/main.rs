//! No command destroys an input, loses a concurrent write or leaves a file half written.

#![cfg(unix)]

mod concurrent_writes;
mod destinations;
mod interrupted_writes;
mod released_reports;
mod workspace;
