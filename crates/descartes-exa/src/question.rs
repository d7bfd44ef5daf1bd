//! What may be sent to a search engine.

use descartes_core::words;

/// A longer span in back-ticks is a piece of a program, and no longer a name or a command.
const LONGEST_NAME: usize = 60;

/// A question in prose, on one line. Code is taken out by its shape, which is best effort; names
/// such as `tokio::spawn` stay.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Question(String);

impl Question {
    /// The most characters that are sent.
    pub const MAX_CHARS: usize = 1000;

    /// `None` if, without its code, `text` has no word to search for. Mask secrets first.
    pub fn new(text: &str) -> Option<Self> {
        let unfenced = text.split("```").step_by(2).flat_map(|part| part.split("~~~").step_by(2));
        let lines = unfenced.flat_map(str::lines).map(without_code_spans);
        let prose = Vec::from_iter(lines.filter(|line| !is_statement(line))).join(" ");
        let line = Vec::from_iter(prose.split_whitespace()).join(" ");
        let question: String = line.chars().take(Self::MAX_CHARS).collect();
        (!words::terms(&question).is_empty()).then_some(Self(question))
    }

    /// The text that is sent.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

fn without_code_spans(line: &str) -> String {
    let is_name = |span: &str| {
        span.chars().count() <= LONGEST_NAME
            && !span.contains([';', '{', '}'])
            && !span.contains(" = ")
    };
    let parts = line.split('`').enumerate();
    parts.filter(|(index, part)| index % 2 == 0 || is_name(part)).map(|(_, part)| part).collect()
}

fn is_statement(line: &str) -> bool {
    let is_indented = line.starts_with("    ") || line.starts_with('\t');
    let line = line.trim_end();
    !line.ends_with('?') && (is_indented || line.ends_with([';', '{', '}']) || line.contains(" = "))
}
