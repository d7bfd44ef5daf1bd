//! Outside text as Markdown that renders as that text, and does nothing else.

use crate::output::inert;
use crate::render::{exhibit, inline};

/// One line of prose. Its `code` stays code, and nothing in it becomes a link, a tag or a block.
pub(super) fn prose(text: &str) -> String {
    let mut markdown = String::new();
    for piece in inline::pieces(&inert::text(&inline::one_line(text))) {
        if piece.is_code {
            push_code(&mut markdown, piece.text);
            continue;
        }
        for (index, word) in piece.text.split(' ').enumerate() {
            markdown.extend((index > 0).then_some(' '));
            if is_live(word) {
                push_code(&mut markdown, word);
            } else {
                push_word(&mut markdown, word);
            }
        }
    }
    markdown
}

/// A code span.
pub(super) fn code(text: &str) -> String {
    let text = inert::text(&inline::one_line(text));
    let ticks = "`".repeat(longest_run_of_backticks(&text) + 1);
    let pad = if ticks.len() > 1 || text.is_empty() { " " } else { "" };
    format!("{ticks}{pad}{text}{pad}{ticks}")
}

/// A link to a web address, and anything else as code.
pub(super) fn link(text: &str) -> String {
    exhibit::link(text).map_or_else(|| code(text), |url| format!("<{}>", inert::text(url)))
}

/// A fenced block that its text cannot close.
pub(super) fn block(language: &str, text: &str) -> String {
    let fence = "`".repeat(longest_run_of_backticks(text).max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", inert::text(text).trim_end_matches('\n'))
}

/// Whether a code host would link `word`, or notify someone of it, however it is escaped.
fn is_live(word: &str) -> bool {
    let is_followed = |sign: &str, by: fn(char) -> bool| {
        word.split(sign).skip(1).any(|rest| rest.starts_with(by))
    };
    word.contains("://")
        || word.to_lowercase().contains("www.")
        || is_followed("@", char::is_alphanumeric)
        || is_followed("#", |next| next.is_ascii_digit())
}

fn push_code(markdown: &mut String, text: &str) {
    // Backticks that touch would read as one run.
    markdown.extend(markdown.ends_with('`').then_some(' '));
    markdown.push_str(&code(text));
}

fn push_word(markdown: &mut String, word: &str) {
    for character in word.chars() {
        let starts_block =
            "-+=.)".contains(character) && markdown.chars().all(|earlier| earlier.is_ascii_digit());
        if starts_block || "\\`*_[]<>&|~$#".contains(character) {
            markdown.push('\\');
        }
        markdown.push(character);
    }
}

fn longest_run_of_backticks(text: &str) -> usize {
    text.split(|character| character != '`').map(str::len).max().unwrap_or_default()
}
