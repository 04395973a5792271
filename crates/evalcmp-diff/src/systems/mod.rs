//! The systems under test that runs contain: each model, provider, prompt or file.

mod discovery;
mod naming;
mod selection;

pub(crate) use self::discovery::{System, find_systems};
