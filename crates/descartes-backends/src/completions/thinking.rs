//! Separates an answer from the thoughts that some servers leave in front of it.

const OPEN: &str = "<think>";
const CLOSE: &str = "</think>";

/// The trimmed answer, or `None` if the thoughts never end.
///
/// Only leading thoughts go: an answer may quote these tags, and a quote must stay exact.
pub(super) fn strip(text: &str) -> Option<&str> {
    let mut rest = text.trim();
    if let Some(answer) = after_unopened_thoughts(rest) {
        rest = answer.trim_start();
    }
    while let Some(thoughts) = rest.strip_prefix(OPEN) {
        rest = thoughts.split_once(CLOSE)?.1.trim_start();
    }
    Some(rest)
}

/// Some chat templates put the opening tag in the prompt, so that only the closing one comes back.
/// It then touches a line break or the end of the text, which it cannot do inside a JSON string.
fn after_unopened_thoughts(text: &str) -> Option<&str> {
    let (before, after) = text.split_once(CLOSE)?;
    let starts_line = before.is_empty() || before.ends_with('\n');
    let ends_line = after.is_empty() || after.starts_with(['\r', '\n']);
    ((starts_line || ends_line) && !before.contains(OPEN)).then_some(after)
}
