//! Which output formats show an element.

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum OutputFormat {
    Terminal,
    Markdown,
    Html,
}

#[derive(Clone, Copy)]
pub(crate) enum Visibility {
    All,
    ExceptTerminal,
    ExceptHtml,
    TerminalOnly,
    HtmlOnly,
}

impl Visibility {
    pub(crate) fn is_visible_in(self, format: OutputFormat) -> bool {
        match self {
            Self::All => true,
            Self::ExceptTerminal => format != OutputFormat::Terminal,
            Self::ExceptHtml => format != OutputFormat::Html,
            Self::TerminalOnly => format == OutputFormat::Terminal,
            Self::HtmlOnly => format == OutputFormat::Html,
        }
    }
}
