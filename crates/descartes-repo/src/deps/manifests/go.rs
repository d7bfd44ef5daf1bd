//! `go.mod`, which both declares and locks.

use super::{Entries, Standing};

pub(super) fn module(text: &str) -> Option<Entries> {
    let mut entries = Entries::new();
    let mut replacements = Vec::new();
    let mut block = None;
    for line in text.lines() {
        let (code, comment) = line.split_once("//").unwrap_or((line, ""));
        let words = code.split_whitespace().map(|word| word.trim_matches('"'));
        match block.into_iter().chain(words).collect::<Vec<_>>()[..] {
            [directive, "("] => block = Some(directive),
            [_, ")"] => block = None,
            ["module", name] => entries.push((name.to_owned(), Standing::Own)),
            ["require", name, version] => {
                if !comment.trim().starts_with("indirect") {
                    entries.push((name.to_owned(), Standing::Declared(version.to_owned())));
                }
                entries.push((name.to_owned(), Standing::Locked(version.to_owned())));
            }
            ["replace", name, "=>", ref with @ ..] => {
                replacements.push((name, None, with.to_vec()))
            }
            ["replace", name, version, "=>", ref with @ ..] => {
                replacements.push((name, Some(version), with.to_vec()));
            }
            _ => {}
        }
    }
    // The version that a replaced module asks for is not the code that is built.
    for (name, only, with) in replacements {
        let is_replaced = |(other, standing): &mut (String, Standing)| match standing {
            Standing::Locked(version) => other == name && only.is_none_or(|only| only == version),
            _ => false,
        };
        if entries.extract_if(.., is_replaced).count() > 0 {
            entries.push(match with[..] {
                [fork, version] => (fork.to_owned(), Standing::Locked(version.to_owned())),
                _ => (name.to_owned(), Standing::Own),
            });
        }
    }
    Some(entries)
}
