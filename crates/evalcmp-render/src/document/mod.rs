//! The elements that a report is made of. They hold unescaped text and do not depend on an output format.

mod graphic;
mod line;
mod plot;
mod status;
mod table;
mod visibility;

pub(crate) use self::graphic::Graphic;
pub(crate) use self::line::{Line, Span};
pub(crate) use self::plot::{Plot, PlotData, TimeSeries};
pub(crate) use self::status::Status;
pub(crate) use self::table::{FindingFilter, Table, TableBuilder, TableLayout};
pub(crate) use self::visibility::{OutputFormat, Visibility};
