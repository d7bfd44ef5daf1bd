//! Keeping a message short, whatever it has to name or quote.

/// As in "a, b and 3 more".
pub(crate) fn first_few(mut items: impl Iterator<Item = String>, most: usize) -> String {
    let named = Vec::from_iter(items.by_ref().take(most)).join(", ");
    match items.count() {
        0 => named,
        more => format!("{named} and {more} more"),
    }
}

/// Outside text, cut to `limit` characters, on one line that moves no terminal's cursor.
pub(crate) fn one_line(text: &str, limit: usize) -> String {
    let mut letters = text.chars().map(|letter| if letter.is_control() { ' ' } else { letter });
    let kept: String = letters.by_ref().take(limit).collect();
    if letters.next().is_some() { kept + "…" } else { kept }
}
