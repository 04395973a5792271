//! The structure of the page.

use std::io::{self, Write};

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use evalcmp_model::Sha256;
use maud::{Markup, PreEscaped, html};

use super::anchor::format_section_anchor;
use super::findings::render_findings;
use super::highlights::render_highlights;
use super::plot::render_plot;
use super::ranking::{render_disagreements, render_ranking_plots};
use super::style::get_status_class;
use super::table::{TableContext, render_table};
use crate::document::{Line, OutputFormat};
use crate::escape::to_single_line;
use crate::string_output::write_to_string;
use crate::view::{Block, FindingScope, Highlights, View, VisibleSection};

const STYLE: &str = concat!(
    include_str!("assets/page.css"),
    include_str!("assets/history.css"),
    include_str!("assets/ranking.css")
);
const SCRIPT: &str = include_str!("assets/page.js");

/// Returns the output of [`write_html`].
pub fn html(view: &View) -> String {
    write_to_string(|output| write_html(view, output))
}

/// Writes one file that loads nothing. Its content security policy allows only its own style and script.
pub fn write_html(view: &View, mut output: impl Write) -> io::Result<()> {
    let sections = view.list_sections(OutputFormat::Html);
    write!(
        output,
        r#"<!DOCTYPE html><html lang="en">{}<body>{}<main>"#,
        render_head(view).0,
        render_navigation(view, &sections).0
    )?;
    output.write_all(render_first_screen(view).0.as_bytes())?;
    for (index, section) in sections.iter().enumerate() {
        output.write_all(render_heading(section).0.as_bytes())?;
        let context = TableContext {
            section_title: section.title,
            next_section_title: sections.get(index + 1).map(|next| next.title),
            full_output_name: view.full_output_name,
        };
        for block in &section.blocks {
            output.write_all(render_block(block, context).0.as_bytes())?;
        }
    }
    writeln!(output, "</main></body></html>")
}

/// Renders a link to each section, which also lets a keyboard skip the tables.
fn render_navigation(view: &View, sections: &[VisibleSection]) -> Markup {
    html! {
        nav aria-label="Sections" {
            div {
                a class={ "tone " (get_status_class(view.status)) } href="#verdict" { (view.status.get_prefix()) "Verdict" }
                @for section in sections { a href={ "#" (format_section_anchor(section.title)) } { (section.title) } }
            }
        }
    }
}

fn render_heading(section: &VisibleSection) -> Markup {
    // The heading of the blocking findings must directly follow the previous table, so their own table has the id.
    let has_own_anchor = section.blocks.iter().any(
        |block| matches!(block, Block::Findings(table) if table.scope == FindingScope::Blocking),
    );
    html! {
        @if !has_own_anchor { div class="anchor" id=(format_section_anchor(section.title)) {} }
        h2 { (section.title) }
    }
}

fn render_head(view: &View) -> Markup {
    // A browser hashes these with line feeds, whatever line endings the checkout has.
    let style = STYLE.replace('\r', "");
    let script = SCRIPT.replace('\r', "");
    let security_policy = format!(
        "default-src 'none'; style-src {}; script-src {}; img-src data:; base-uri 'none'; form-action 'none'",
        format_hash_source(&style),
        format_hash_source(&script)
    );
    html! {
        head {
            meta charset="utf-8";
            meta http-equiv="Content-Security-Policy" content=(security_policy);
            meta name="viewport" content="width=device-width, initial-scale=1";
            link rel="icon" href="data:,";
            title { (to_single_line(&view.verdict.to_plain_text())) " · evalcmp" }
            style { (PreEscaped(style)) }
            script { (PreEscaped(script)) }
        }
    }
}

/// Formats the content security policy source that allows an inline element with this `content`.
fn format_hash_source(content: &str) -> String {
    format!(
        "'sha256-{}'",
        STANDARD.encode(Sha256::from_content(content).0)
    )
}

fn render_first_screen(view: &View) -> Markup {
    html! {
        div id="verdict" class={ "verdict " (get_status_class(view.status)) } {
            h1 { (view.status.get_prefix()) (view.verdict) }
            @if !view.explanations.is_empty() { (render_list(&view.explanations)) }
        }
        @if let Some(blockers) = view.blockers { (render_highlights(Highlights::new(blockers.diff))) }
        @for step in &view.next_steps { p class="next" { strong { "Next: " } (step) } }
    }
}

fn render_block(block: &Block, context: TableContext) -> Markup {
    match block {
        Block::Paragraph(line) => html! { p { (line) } },
        Block::Footnote(line) => {
            html! { p class="metadata" { (to_single_line(&line.to_plain_text())) } }
        }
        Block::List(lines) => render_list(lines),
        Block::Table(table) => render_table(table, context),
        Block::Findings(findings) => render_findings(*findings, context),
        Block::RankingPlots(ranking) => render_ranking_plots(ranking),
        Block::Disagreements(ranking) => render_disagreements(ranking),
        Block::Plots(plots) => {
            html! { div class="plots" { @for plot in plots { (render_plot(plot)) } } }
        }
    }
}

fn render_list(lines: &[Line]) -> Markup {
    html! { ul { @for line in lines { li { (line) } } } }
}
