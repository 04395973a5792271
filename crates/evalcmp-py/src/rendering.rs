//! The text formats that every result has.

use std::io;

use evalcmp::render::{self, TextStyle, View};
use pyo3::prelude::*;

use crate::error::ArgumentError;

#[derive(Clone, Copy)]
pub(crate) enum OutputFormat {
    Text,
    Markdown,
    Html,
    Json,
}

impl OutputFormat {
    pub(crate) fn from_name(name: &str) -> PyResult<Self> {
        match name {
            "text" => Ok(Self::Text),
            "markdown" => Ok(Self::Markdown),
            "html" => Ok(Self::Html),
            "json" => Ok(Self::Json),
            _ => Err(ArgumentError::new_err(format!(
                "unknown output format `{name}`"
            ))),
        }
    }

    pub(crate) fn render_result<'a>(
        self,
        build_view: impl FnOnce() -> View<'a>,
        write_json: impl FnOnce(&mut Vec<u8>) -> io::Result<()>,
    ) -> String {
        match self {
            Self::Text => render::text(&build_view(), TextStyle::default()),
            Self::Markdown => render::markdown(&build_view()),
            Self::Html => render::html(&build_view()),
            Self::Json => collect_json(write_json),
        }
    }
}

pub(crate) fn collect_json(write_json: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> String {
    let mut bytes = Vec::new();
    write_json(&mut bytes).expect("writing to memory does not fail");
    String::from_utf8(bytes).expect("JSON is UTF-8")
}
