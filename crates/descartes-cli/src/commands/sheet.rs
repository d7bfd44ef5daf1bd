//! The text of a command that prints no run. All that goes in is made inert.

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use anyhow::Result;
use textwrap::{Options, WordSeparator, WordSplitter};

use crate::output;
use crate::render::inert;

pub(super) const WIDTH: usize = 80;
pub(super) const PLAIN: Style = Style::new();
pub(super) const STRONG: Style = Style::new().bold();
pub(super) const FAINT: Style = Style::new().dimmed();
pub(super) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(super) const CAUTION: Style = AnsiColor::Yellow.on_default().bold();
pub(super) const BAD: Style = AnsiColor::Red.on_default().bold();

pub(super) struct Sheet {
    text: String,
    has_colour: bool,
}

impl Sheet {
    /// Coloured only where standard output takes it, and `NO_COLOR` does not forbid it.
    pub(super) fn new() -> Self {
        Self::with_colour(AutoStream::choice(&std::io::stdout()))
    }

    /// For standard error, which holds a dialogue while standard output is kept for the result.
    pub(super) fn for_dialogue() -> Self {
        Self::with_colour(AutoStream::choice(&std::io::stderr()))
    }

    fn with_colour(choice: ColorChoice) -> Self {
        Self { text: String::new(), has_colour: choice != ColorChoice::Never }
    }

    pub(super) fn has_colour(&self) -> bool {
        self.has_colour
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
        for line in wrap(title, WIDTH) {
            self.push(style, &line, "");
        }
    }

    /// Wraps `text` after `lead`, with later lines aligned under the first.
    pub(super) fn item(&mut self, style: Style, lead: &str, text: &str) {
        let indent = textwrap::core::display_width(lead);
        for (index, line) in wrap(text, WIDTH.saturating_sub(indent)).iter().enumerate() {
            match index {
                0 => self.push(style, lead, line),
                _ => self.push(PLAIN, &" ".repeat(indent), line),
            }
        }
    }

    /// One line of code or of a table, cut at the edge and never wrapped.
    pub(super) fn row(&mut self, style: Style, lead: &str, text: &str) {
        let text = inert::text(text).replace('\t', "    ").replace('\n', " ");
        let room = WIDTH.saturating_sub(textwrap::core::display_width(lead));
        self.push(style, lead, &clip(text.trim_end(), room));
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
        output::print(&self.text)
    }

    pub(super) fn into_text(self) -> String {
        self.text
    }

    fn push(&mut self, style: Style, styled: &str, rest: &str) {
        let style = if self.has_colour { style } else { PLAIN };
        let styled = if rest.is_empty() { styled.trim_end() } else { styled };
        self.text.push_str(&format!("{style}{}{style:#}{rest}\n", inert::text(styled)));
    }
}

/// The lines of `text`, inert. Its own line breaks go, so that it cannot pass for a heading or a
/// verdict. Paths, flags and URLs stay whole, so that they can be copied.
pub(super) fn wrap(text: &str, width: usize) -> Vec<String> {
    let text = inert::text(&text.split_whitespace().collect::<Vec<_>>().join(" "));
    // Chinese and Japanese have no spaces to break at.
    let is_unspaced = text.chars().any(|it| unicode_width::UnicodeWidthChar::width(it) == Some(2));
    let options = Options::new(width)
        .word_separator(WordSeparator::AsciiSpace)
        .word_splitter(WordSplitter::NoHyphenation)
        .break_words(is_unspaced);
    textwrap::wrap(&text, options).into_iter().map(String::from).collect()
}

fn clip(text: &str, width: usize) -> String {
    if textwrap::core::display_width(text) <= width {
        return text.to_owned();
    }
    let mut used = 0;
    let fits = |character: &char| {
        used += unicode_width::UnicodeWidthChar::width(*character).unwrap_or(0);
        used < width
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

/// `1 file` or `2 files`.
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
