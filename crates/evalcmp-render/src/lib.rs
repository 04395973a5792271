//! Renders results for a terminal, Markdown, HTML, JSON and JUnit XML.
//!
//! A [`View`] selects, orders and words the findings. The writers only lay it out and escape it, so they
//! cannot disagree on the verdict. Most programs use this crate through the `evalcmp` crate.

// Every view has plots and finding details, but only the HTML writer reads them.
#![cfg_attr(not(feature = "html"), allow(dead_code))]

mod command_line;
mod document;
mod escape;
mod github_annotations;
#[cfg(feature = "html")]
mod html;
pub mod json;
#[cfg(feature = "junit")]
mod junit;
mod markdown;
mod messages;
mod number_format;
mod string_output;
mod terminal;
mod view;

pub use self::command_line::CommandLine;
pub use self::messages::{build_rerun_arguments, format_slice_name};
pub use escape::escape_log_line;
pub use github_annotations::{AnnotationLevel, format_annotations};
#[cfg(feature = "html")]
pub use html::{html, write_html};
#[cfg(feature = "junit")]
pub use junit::{junit, write_junit};
pub use markdown::markdown;
pub use terminal::{TextStyle, text, write_text};
pub use view::View;
