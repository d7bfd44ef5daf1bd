//! Styled text under construction. All that goes in is made inert, so the only escape codes in a
//! page are its own styles, which are stripped where colour is not wanted.

use std::fmt::{Display, Write};

use anstyle::{AnsiColor, Style};
use anyhow::Result;
use textwrap::core::display_width;
use textwrap::{Options, WordSeparator, WordSplitter, WrapAlgorithm};

use crate::output;
use crate::output::inert;
use crate::render::inline;
use crate::render::mark::Mark;

// Only the terminal's own palette, which its theme keeps readable.
pub(crate) const PLAIN: Style = Style::new();
pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const DIM: Style = Style::new().dimmed();
pub(crate) const RED: Style = AnsiColor::Red.on_default();
pub(crate) const GREEN: Style = AnsiColor::Green.on_default();
pub(crate) const YELLOW: Style = AnsiColor::Yellow.on_default();
pub(crate) const CYAN: Style = AnsiColor::Cyan.on_default();

pub(crate) const GOOD: Style = GREEN.bold();
pub(crate) const CAUTION: Style = YELLOW.bold();
pub(crate) const BAD: Style = RED.bold();

/// However deep a lead is, this much text follows it.
const LEAST_ROOM: usize = 16;

pub(super) fn tone(mark: Mark) -> Style {
    match mark {
        Mark::Refuted => RED,
        Mark::Confirmed => GREEN,
        Mark::ForYou => YELLOW,
        Mark::Answered => CYAN,
        Mark::Unknown => DIM,
    }
}

/// `text` in `style`, for use as a lead. It must be the program's own text.
pub(crate) fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

pub(crate) struct Page {
    text: String,
    width: usize,
}

impl Page {
    pub(crate) fn new(width: usize) -> Self {
        Self { text: String::new(), width }
    }

    /// A page as wide as standard output.
    pub(crate) fn for_output() -> Self {
        Self::new(output::width())
    }

    pub(crate) fn print(&self) -> Result<()> {
        output::print_styled(&self.text)
    }

    pub(crate) fn width(&self) -> usize {
        self.width
    }

    pub(crate) fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    /// Starts a section.
    pub(crate) fn heading(&mut self, title: &str) {
        self.paragraph(BOLD, title);
    }

    /// A heading and its items, or nothing if there are none.
    pub(crate) fn section<T>(
        &mut self,
        title: &str,
        items: impl IntoIterator<Item = T>,
        write: impl Fn(&mut Self, T),
    ) {
        for (index, item) in items.into_iter().enumerate() {
            if index == 0 {
                self.heading(title);
            }
            write(self, item);
        }
    }

    /// A section of one-line items.
    pub(crate) fn list(&mut self, title: &str, items: impl Iterator<Item = String>) {
        self.section(title, items, |page, item| page.item(DIM, "  - ", &item));
    }

    /// A paragraph that stands apart.
    pub(crate) fn paragraph(&mut self, style: Style, text: &str) {
        self.gap();
        self.whole_words("", style, text);
    }

    /// Wraps `text` after a styled label.
    pub(crate) fn item(&mut self, style: Style, label: &str, text: &str) {
        self.whole_words(&paint(style, inert::text(label)), PLAIN, text);
    }

    /// One line of code or of a table after a styled label, cut at the edge and never wrapped.
    pub(crate) fn row(&mut self, style: Style, label: &str, text: &str) {
        let label = if text.trim().is_empty() { label.trim_end() } else { label };
        self.clipped(&paint(style, inert::text(label)), PLAIN, text.trim_end());
    }

    /// Text that another renderer has laid out from inert parts.
    pub(crate) fn block(&mut self, rendered: &str) {
        self.gap();
        self.own_line(rendered);
    }

    pub(crate) fn warnings(&mut self, warnings: &[String]) {
        for warning in warnings {
            self.item(CAUTION, "warning: ", warning);
        }
    }

    /// Keeps paths, flags and URLs whole, so that they can be copied.
    fn whole_words(&mut self, lead: &str, style: Style, text: &str) {
        let text = inline::one_line(text);
        // Chinese and Japanese have no spaces to break at.
        let is_unspaced = display_width(&text) > text.chars().count();
        self.wrap(lead, &[(style, &text)], is_unspaced);
    }

    /// Starts a section with a rule across the page.
    pub(crate) fn banner(&mut self, style: Style, title: &str) {
        self.gap();
        let rule = "━".repeat(self.width.saturating_sub(display_width(title) + 4));
        self.own_line(&paint(style.bold(), format_args!("━━ {title} {rule}")));
    }

    /// Wraps `text` after `lead`, with later lines aligned under the first. Its own line breaks go.
    pub(crate) fn prose(&mut self, lead: &str, style: Style, text: &str) {
        self.spans(lead, &[(style, &inline::one_line(text))]);
    }

    /// Wraps one line of code or prose, keeping its spaces.
    pub(crate) fn spans(&mut self, lead: &str, spans: &[(Style, &str)]) {
        self.wrap(lead, spans, true);
    }

    /// As [`spans`](Self::spans), but a word may overrun, so that a path or URL can be copied.
    pub(crate) fn unbroken(&mut self, lead: &str, spans: &[(Style, &str)]) {
        self.wrap(lead, spans, false);
    }

    /// Writes as much of `text` as fits on one line.
    pub(crate) fn clipped(&mut self, lead: &str, style: Style, text: &str) {
        let room = self.width.saturating_sub(display_width(lead));
        let text = on_one_row(text);
        self.own_line(&format!("{lead}{}", paint(style, console::truncate_str(&text, room, "…"))));
    }

    /// Indents `text` and wraps none of it, for a program to read.
    pub(crate) fn verbatim(&mut self, text: &str) {
        for line in inert::text(text).lines() {
            self.own_line(&format!("  {line}"));
        }
    }

    fn wrap(&mut self, lead: &str, spans: &[(Style, &str)], break_words: bool) {
        let (mut text, mut ranges) = (String::new(), Vec::new());
        for (style, part) in spans {
            let start = text.len();
            text.push_str(&on_one_row(part));
            ranges.push((*style, start..text.len()));
        }
        let hanging = " ".repeat(display_width(lead));
        let options = Options::new(self.width.saturating_sub(hanging.len()).max(LEAST_ROOM))
            .word_separator(WordSeparator::AsciiSpace)
            .word_splitter(WordSplitter::NoHyphenation)
            .wrap_algorithm(WrapAlgorithm::FirstFit)
            .break_words(break_words);

        // Each row is styled apart, so that no style runs on into the margin.
        let mut end = 0;
        for (index, row) in textwrap::wrap(&text, options).iter().enumerate() {
            let start = end + text[end..].find(&**row).unwrap_or_default();
            end = start + row.len();
            let mut line = if index == 0 { lead } else { &hanging }.to_owned();
            for (style, range) in &ranges {
                let part = text.get(range.start.max(start)..range.end.min(end));
                if let Some(part) = part.filter(|part| !part.is_empty()) {
                    let _ = write!(line, "{style}{part}{style:#}");
                }
            }
            self.own_line(&line);
        }
    }

    /// Writes the program's own text as it is.
    pub(crate) fn own_line(&mut self, line: &str) {
        self.text.push_str(line.trim_end());
        self.text.push('\n');
    }
}

fn on_one_row(text: &str) -> String {
    inert::text(text).replace('\t', "    ").replace('\n', " ")
}

impl From<Page> for String {
    fn from(page: Page) -> Self {
        page.text
    }
}

/// `1 file` or `2 files`.
pub(crate) fn counted(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}
