//! Lists, sections and folds.

/// To be set an empty line apart.
pub(super) type Blocks = Vec<String>;

/// A list of one-line items, if there are any.
pub(super) fn list(items: impl Iterator<Item = String>) -> Option<String> {
    items.map(|item| format!("- {item}")).reduce(|list, item| format!("{list}\n{item}"))
}

/// A list item that holds `blocks`.
pub(super) fn item(blocks: impl Iterator<Item = String>) -> String {
    let blocks: Blocks = blocks.filter(|block| !block.is_empty()).collect();
    format!("- {}", textwrap::indent(&blocks.join("\n\n"), "  ").trim_start())
}

pub(super) fn folded(blocks: &mut Blocks, summary: &str, body: Blocks) {
    if !body.is_empty() {
        blocks.push(format!("<details>\n<summary>{summary}</summary>"));
        blocks.extend(body);
        blocks.push("</details>".into());
    }
}

/// Folds a list away under its title and its length.
pub(super) fn folded_list(
    blocks: &mut Blocks,
    title: &str,
    items: impl IntoIterator<Item = String>,
) {
    let items = Vec::from_iter(items);
    folded(blocks, &format!("{title}: {}", items.len()), Vec::from_iter(list(items.into_iter())));
}
