//! A line of text, as a sequence of typed spans.

use std::borrow::Cow;

use evalcmp_model::text::{MAX_EXCERPT_CHARS, truncate_text};

use super::graphic::Graphic;
use super::status::Status;

/// What a table cell shows when it has no value.
const PLACEHOLDER: &str = "—";
const MAX_QUOTE_CHARS: usize = 2 * MAX_EXCERPT_CHARS;
const MAX_QUOTED_ITEMS: usize = 5;

#[derive(Clone, Debug)]
pub(crate) enum Span<'a> {
    /// Text that evalcmp wrote.
    Text(Cow<'a, str>),
    /// Text from an input, or a command. Writers show it verbatim.
    Code(Cow<'a, str>),
    /// Text that evalcmp wrote, shown with the color and the prefix of a status.
    Status(Status, Cow<'a, str>),
    Graphic(Graphic),
}

impl Span<'_> {
    pub(crate) fn as_str(&self) -> &str {
        match self {
            Self::Text(text) | Self::Code(text) | Self::Status(_, text) => text,
            Self::Graphic(_) => "",
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Line<'a> {
    spans: Vec<Span<'a>>,
}

impl<'a> From<Span<'a>> for Line<'a> {
    fn from(span: Span<'a>) -> Self {
        Self { spans: vec![span] }
    }
}

impl<'a> Line<'a> {
    pub(crate) fn from_text(text: impl Into<Cow<'a, str>>) -> Self {
        Self::default().with_text(text)
    }

    pub(crate) fn from_code(code: impl Into<Cow<'a, str>>) -> Self {
        Self::default().with_code(code)
    }

    pub(crate) fn from_number(number: impl ToString) -> Self {
        Self::from_text(number.to_string())
    }

    pub(crate) fn from_status(status: Status, text: impl Into<Cow<'a, str>>) -> Self {
        Span::Status(status, text.into()).into()
    }

    pub(crate) fn from_graphic(graphic: Graphic) -> Self {
        Span::Graphic(graphic).into()
    }

    pub(crate) fn new_placeholder() -> Self {
        Self::from_text(PLACEHOLDER)
    }

    /// Returns a placeholder if `text` is `None`.
    pub(crate) fn from_optional_text(text: Option<impl Into<Cow<'a, str>>>) -> Self {
        text.map_or_else(Self::new_placeholder, Self::from_text)
    }

    /// Returns a placeholder if `code` is `None`.
    pub(crate) fn from_optional_code(code: Option<impl Into<Cow<'a, str>>>) -> Self {
        code.map_or_else(Self::new_placeholder, Self::from_code)
    }

    /// Builds a sentence of `prefix`, the first few `items` as code, and a full stop.
    pub(crate) fn from_list_sentence(
        prefix: impl Into<Cow<'a, str>>,
        items: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Self {
        Self::from_text(prefix)
            .with_quote_list(items)
            .with_text(".")
    }

    /// Parses a warning or a cause that a run stores as text, in which backticks delimit code.
    pub(crate) fn from_loader_message(sentence: impl AsRef<str>) -> Self {
        let mut line = Self::default();
        for (index, part) in sentence.as_ref().split('`').enumerate() {
            line = if index % 2 == 0 {
                line.with_text(part.to_owned())
            } else {
                line.with_code(part.to_owned())
            };
        }
        line
    }

    /// Concatenates the lines that are not empty, with `separator` between them.
    pub(crate) fn join(separator: &'static str, lines: impl IntoIterator<Item = Self>) -> Self {
        lines
            .into_iter()
            .filter(|line| !line.is_empty())
            .reduce(|joined, line| joined.with_text(separator).with_line(line))
            .unwrap_or_default()
    }

    pub(crate) fn with_text(mut self, text: impl Into<Cow<'a, str>>) -> Self {
        self.spans.push(Span::Text(text.into()));
        self
    }

    /// Appends `text` only if `condition` holds.
    pub(crate) fn with_text_if(self, condition: bool, text: &'static str) -> Self {
        if condition {
            self.with_text(text)
        } else {
            self
        }
    }

    pub(crate) fn with_code(mut self, code: impl Into<Cow<'a, str>>) -> Self {
        self.spans.push(Span::Code(code.into()));
        self
    }

    /// Appends text from an input as code, truncated to fit in a sentence.
    pub(crate) fn with_quote(self, text: &str) -> Self {
        self.with_code(truncate_text(text, MAX_QUOTE_CHARS).into_owned())
    }

    /// Appends the first few `items` as quotes, and the number of the others.
    pub(crate) fn with_quote_list(self, items: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut items = items.into_iter();
        let quotes = items
            .by_ref()
            .take(MAX_QUOTED_ITEMS)
            .map(|item| Self::default().with_quote(item.as_ref()));
        let line = self.with_line(Self::join(", ", quotes));
        match items.count() {
            0 => line,
            other_count => line.with_text(format!(" and {other_count} more")),
        }
    }

    pub(crate) fn with_line(mut self, line: Self) -> Self {
        self.spans.extend(line.spans);
        self
    }

    pub(crate) fn spans(&self) -> &[Span<'a>] {
        &self.spans
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.spans.is_empty()
    }

    pub(crate) fn is_placeholder(&self) -> bool {
        matches!(self.spans(), [Span::Text(text)] if text == PLACEHOLDER)
    }

    /// Concatenates the text of the spans, with code between backticks. A backtick in code becomes `'`.
    pub(crate) fn to_backtick_text(&self) -> String {
        let mut text = String::new();
        for span in &self.spans {
            match span {
                Span::Code(code) => text.extend(["`", &code.replace('`', "'"), "`"]),
                Span::Text(_) | Span::Status(..) | Span::Graphic(_) => text.push_str(span.as_str()),
            }
        }
        text
    }

    /// Concatenates the text of the spans, without status prefixes or escaping.
    pub(crate) fn to_plain_text(&self) -> String {
        self.spans.iter().map(Span::as_str).collect()
    }
}
