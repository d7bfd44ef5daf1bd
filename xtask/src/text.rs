//! Text and JSON as the checks read them. They judge the product, so they borrow none of its code.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use serde_json::Value;

/// Reads a file that has one JSON value a line, and at least one.
pub(crate) fn json_lines<T: DeserializeOwned>(file: &Path) -> Result<Vec<T>> {
    let cannot = || format!("cannot read {}", file.display());
    let text = fs::read_to_string(file).with_context(cannot)?;
    ensure!(!text.trim().is_empty(), "{} is empty", file.display());
    let values = serde_json::Deserializer::from_str(&text).into_iter();
    values.collect::<Result<_, _>>().with_context(cannot)
}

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
