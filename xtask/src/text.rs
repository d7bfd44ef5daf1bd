//! Files, text and JSON as the checks read them. They judge the product, so they borrow none of its code.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use serde_json::Value;
use walkdir::{DirEntry, WalkDir};

/// Reads a file that has one JSON value a line, and at least one.
pub(crate) fn json_lines<T: DeserializeOwned>(file: &Path) -> Result<Vec<T>> {
    let cannot = || format!("cannot read {}", file.display());
    let text = fs::read_to_string(file).with_context(cannot)?;
    ensure!(!text.trim().is_empty(), "{} is empty", file.display());
    let values = serde_json::Deserializer::from_str(&text).into_iter();
    values.collect::<Result<_, _>>().with_context(cannot)
}

/// The files below `folder`, in order of path. As ripgrep does, it passes over what is hidden.
pub(crate) fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_shown =
        |it: &DirEntry| it.depth() == 0 || !it.file_name().as_encoded_bytes().starts_with(b".");
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_shown);
    let entries = entries.collect::<Result<Vec<_>, _>>()?.into_iter();
    Ok(entries.filter(|it| it.file_type().is_file()).map(DirEntry::into_path).collect())
}

/// Removes all white space.
pub(crate) fn squeeze(text: &str) -> String {
    text.split_whitespace().collect()
}

/// The items of a list, and none of anything else.
pub(crate) fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// A string's text, and none of anything else.
pub(crate) fn text(string: &Value) -> &str {
    string.as_str().unwrap_or_default()
}
