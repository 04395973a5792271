//! The view of a ranking.

mod pairs;
mod report;
mod slices;
mod systems;
