//! The text of a command that prints no run. All that goes in is made inert, so its only escape
//! codes are its own styles, which are stripped where colour is not wanted.

use anstyle::{AnsiColor, Style};
use anyhow::Result;
use textwrap::core::display_width;
use textwrap::{Options, WordSeparator, WordSplitter};

use crate::output;
use crate::render::inert;

pub(super) const PLAIN: Style = Style::new();
pub(super) const STRONG: Style = Style::new().bold();
pub(super) const FAINT: Style = Style::new().dimmed();
pub(super) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(super) const CAUTION: Style = AnsiColor::Yellow.on_default().bold();
pub(super) const BAD: Style = AnsiColor::Red.on_default().bold();

/// However long a lead is, this much text follows it.
const LEAST_ROOM: usize = 16;

pub(super) struct Sheet {
    text: String,
    pub(super) width: usize,
}

impl Sheet {
    pub(super) fn new() -> Self {
        Self { text: String::new(), width: output::width() }
    }

    /// An empty line, unless nothing comes before it.
    pub(super) fn gap(&mut self) {
        if !self.text.is_empty() {
            self.text.push('\n');
        }
    }

    /// A paragraph that stands out, after a gap.
    pub(super) fn heading(&mut self, style: Style, title: &str) {
        self.gap();
        for line in wrap(title, self.width) {
            self.push(style, &line, "");
        }
    }

    /// Wraps `text` after `lead`, with later lines aligned under the first.
    pub(super) fn item(&mut self, style: Style, lead: &str, text: &str) {
        let indent = display_width(lead);
        for (index, line) in wrap(text, self.room_after(lead)).iter().enumerate() {
            match index {
                0 => self.push(style, lead, line),
                _ => self.push(PLAIN, &" ".repeat(indent), line),
            }
        }
    }

    /// One line of code or of a table, cut at the edge and never wrapped.
    pub(super) fn row(&mut self, style: Style, lead: &str, text: &str) {
        let text = inert::text(text).replace('\t', "    ").replace('\n', " ");
        self.push(style, lead, &console::truncate_str(text.trim_end(), self.room_after(lead), "…"));
    }

    /// Text that another renderer has laid out from inert parts.
    pub(super) fn block(&mut self, rendered: &str) {
        self.gap();
        self.text.push_str(rendered);
        self.text.push('\n');
    }

    pub(super) fn warnings(&mut self, warnings: &[String]) {
        for warning in warnings {
            self.item(CAUTION, "warning: ", warning);
        }
    }

    pub(super) fn print(&self) -> Result<()> {
        output::print_styled(&self.text)
    }

    pub(super) fn into_text(self) -> String {
        self.text
    }

    fn room_after(&self, lead: &str) -> usize {
        self.width.saturating_sub(display_width(lead)).max(LEAST_ROOM)
    }

    fn push(&mut self, style: Style, styled: &str, rest: &str) {
        let styled = if rest.is_empty() { styled.trim_end() } else { styled };
        self.text.push_str(&format!("{style}{}{style:#}{rest}\n", inert::text(styled)));
    }
}

/// The lines of `text`, inert. Its own line breaks go, so that it cannot pass for a heading or a
/// verdict. Paths, flags and URLs stay whole, so that they can be copied.
pub(super) fn wrap(text: &str, width: usize) -> Vec<String> {
    let text = inert::text(&text.split_whitespace().collect::<Vec<_>>().join(" "));
    // Chinese and Japanese have no spaces to break at.
    let is_unspaced = display_width(&text) > text.chars().count();
    let options = Options::new(width)
        .word_separator(WordSeparator::AsciiSpace)
        .word_splitter(WordSplitter::NoHyphenation)
        .break_words(is_unspaced);
    textwrap::wrap(&text, options).into_iter().map(String::from).collect()
}

/// `1 file` or `2 files`.
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
