//! The view of successive runs. Each module but `marks`, `report` and `series` builds one section.

mod grid;
mod marks;
mod overall;
mod report;
mod runs;
mod series;
mod slices;
mod trends;
