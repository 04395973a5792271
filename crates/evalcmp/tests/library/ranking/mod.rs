//! Rankings, and the selection of one system of a run.

mod missing_evidence;
mod statistics;
mod support;
mod systems;
mod usage;
