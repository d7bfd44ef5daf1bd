//! Takes the user's own folders out of what is to be shared.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use descartes_core::evidence::Origin;
use serde_json::Value;

/// Folders, the deepest first, each with what stands for it.
pub(super) struct LocalPaths(Vec<(String, String)>);

impl LocalPaths {
    pub(super) fn new(root: Option<&Path>, added: &[PathBuf], home: Option<&Path>) -> Self {
        let beside = added
            .iter()
            .filter_map(|it| Some((it.as_path(), format!("../{}", it.file_name()?.display()))));
        let all =
            beside.chain(root.map(|it| (it, ".".into()))).chain(home.map(|it| (it, "~".into())));
        let named = all.filter(|(folder, _)| folder.parent().is_some());
        let mut folders: Vec<_> =
            named.map(|(folder, short)| (folder.display().to_string(), short)).collect();
        folders.sort_by_key(|(folder, _)| Reverse(folder.len()));
        Self(folders)
    }

    pub(super) fn shorten(&self, text: &str) -> String {
        let is_in_name = |c: char| c.is_alphanumeric() || "_-".contains(c);
        self.0.iter().fold(text.to_owned(), |text, (folder, short)| {
            let (mut shortened, mut copied) = (String::new(), 0);
            for (start, _) in text.match_indices(folder) {
                let end = start + folder.len();
                if !text[..start].ends_with(is_in_name) && !text[end..].starts_with(is_in_name) {
                    shortened.extend([&text[copied..start], short]);
                    copied = end;
                }
            }
            shortened + &text[copied..]
        })
    }

    /// Shortens every string but those that must still match a file, which holds them anyway.
    pub(super) fn shorten_within(&self, json: &mut Value) {
        match json {
            Value::String(text) => *text = self.shorten(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.shorten_within(item)),
            Value::Object(fields) => {
                let source = fields.get("source").and_then(Value::as_str).map(super::origin_of);
                let is_from_file =
                    source.is_some_and(|it| !matches!(it, Origin::Context | Origin::Plan));
                let is_exact = |name: &str| match name {
                    "quote" | "text" => is_from_file,
                    _ => matches!(name, "search" | "find" | "replace"),
                };
                fields
                    .iter_mut()
                    .filter(|(name, _)| !is_exact(name))
                    .for_each(|(_, it)| self.shorten_within(it));
            }
            _ => {}
        }
    }
}
