//! Plain text under construction. All that goes in is made inert.

use textwrap::Options;

use super::inert;

const WIDTH: usize = 80;

#[derive(Default)]
pub(super) struct Page(String);

impl Page {
    /// Starts a section.
    pub(super) fn heading(&mut self, title: &str) {
        if !self.0.is_empty() {
            self.0.push('\n');
        }
        self.prose("", title);
    }

    /// Wraps `text` after `lead`, with later lines aligned under the first. Its own line breaks
    /// go, so that it cannot pass for a heading or a verdict.
    pub(super) fn prose(&mut self, lead: &str, text: &str) {
        let text = inert::text(&text.split_whitespace().collect::<Vec<_>>().join(" "));
        let hanging = " ".repeat(lead.chars().count());
        // Paths, flags and URLs stay whole, so that they can be copied.
        let options = Options::new(WIDTH)
            .initial_indent(lead)
            .subsequent_indent(&hanging)
            .word_separator(textwrap::WordSeparator::AsciiSpace)
            .word_splitter(textwrap::WordSplitter::NoHyphenation)
            .break_words(false);
        self.push_line(&textwrap::fill(&text, options));
    }

    /// Puts `lead` before each line of `text`, and wraps none.
    pub(super) fn verbatim(&mut self, lead: &str, text: &str) {
        for line in inert::text(text).lines() {
            self.push_line(&format!("{lead}{line}"));
        }
    }

    fn push_line(&mut self, line: &str) {
        self.0.push_str(line.trim_end());
        self.0.push('\n');
    }
}

impl From<Page> for String {
    fn from(page: Page) -> Self {
        page.0
    }
}
