//! Text and JSON as the checks read them. They judge the product, so they borrow none of its code.

use serde_json::Value;

/// Removes all white space.
pub(crate) fn squeeze(text: &str) -> String {
    text.split_whitespace().collect()
}

/// The items of a list, and none of anything else.
pub(crate) fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// A string's text, and none of anything else.
pub(crate) fn text(string: &Value) -> &str {
    string.as_str().unwrap_or_default()
}
