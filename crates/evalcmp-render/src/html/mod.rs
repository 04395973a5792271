//! Writes a view as one offline page. The page is complete without its script, which only filters and sorts.

mod anchor;
mod controls;
mod detail;
mod findings;
mod graphic;
mod highlights;
mod line;
mod page;
mod plot;
mod ranking;
mod style;
mod table;
mod text;

pub use self::page::{html, write_html};
