//! How the parts of a plan in a plain folder hang together: by an index, by links and by numbers.

use std::collections::HashSet;

use pulldown_cmark::{Event, Parser, Tag};

use super::names::{PART_WORDS, is_index_name, is_numbered, is_text, stem};
use crate::{Block, BlockKind, blocks};

/// A plan links to these in order to change or cite them.
const PROJECT_DOCS: [&str; 7] =
    ["agents", "changelog", "claude", "contributing", "license", "readme", "security"];

/// The texts beside or below a file that it links to, as paths from its folder, in order.
pub fn links(text: &str) -> Vec<String> {
    let targets = Parser::new(text).filter_map(|event| match event {
        Event::Start(Tag::Link { dest_url, .. }) => beside(&dest_url),
        _ => None,
    });
    once_each(targets)
}

fn beside(target: &str) -> Option<String> {
    let path = target.split('#').next()?.trim_start_matches("./").replace("%20", " ");
    let stays = !path.contains([':', '\\']) && path.split('/').all(|it| !matches!(it, "" | ".."));
    (stays && is_text(&path) && !PROJECT_DOCS.contains(&&*stem(&path))).then_some(path)
}

fn once_each(paths: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut seen = HashSet::new();
    paths.into_iter().filter(|path| seen.insert(path.clone())).collect()
}

/// The parts that the file at `path` stands for, if it is mostly a list of links to them.
///
/// ```
/// use descartes_plan::files::indexed_parts;
///
/// let text = "# Export\n\n1. [Format](format.md)\n2. [Upload](upload.md), once that is done\n";
/// assert_eq!(indexed_parts("index.md", text), ["format.md", "upload.md"]);
/// ```
pub fn indexed_parts(path: &str, text: &str) -> Vec<String> {
    let (mut parts, mut others) = (Vec::new(), 0);
    for block in blocks(text) {
        let entries = entries(&block);
        let has_words = block.text.contains(char::is_alphanumeric);
        others += usize::from(entries.is_empty() && has_words && block.kind != BlockKind::Heading);
        parts.extend(entries);
    }
    let parts = once_each(parts);
    // Otherwise it may well be a list of documents to bring up to date.
    let is_series = parts.iter().all(|part| is_numbered(part));
    let is_named = is_index_name(path) && stem(path) != "plan";
    let is_index = parts.len() >= others.max(2) && (is_series || is_named);
    if is_index { parts } else { Vec::new() }
}

/// The parts that a block lists. A link after a verb is a step's object, and no entry.
fn entries(block: &Block) -> Vec<String> {
    let label = block.text.split('[').next().unwrap_or_default().to_lowercase();
    let mut words = label.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let is_row = block.text.starts_with('|');
    if !is_row && (block.kind == BlockKind::Code || !words.all(|it| PART_WORDS.contains(&it))) {
        return Vec::new();
    }
    let most = if block.kind == BlockKind::Paragraph { usize::MAX } else { 1 };
    links(&block.text).into_iter().take(most).collect()
}
