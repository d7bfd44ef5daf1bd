//! Whether a plan mentions a file.

use rustc_hash::FxHashSet;

use crate::spelling::{ends_with_word, file_name, parent};

pub(crate) struct Mentions<'a> {
    plan: &'a str,
    /// Its runs of letters and digits, which rule most files out at a glance.
    words: FxHashSet<&'a str>,
}

fn is_letter(c: char) -> bool {
    c.is_ascii_alphanumeric()
}

impl<'a> Mentions<'a> {
    pub(crate) fn of(plan: &'a str) -> Self {
        Self { plan, words: plan.split(|c| !is_letter(c)).chain([""]).collect() }
    }

    /// Whether the plan has the file's name, not as a part of a longer name, and not in another folder.
    pub(crate) fn has_file(&self, path: &str) -> bool {
        let (plan, name, folder) = (self.plan, file_name(path), file_name(parent(path)));
        let is_mention = |(at, _): (usize, &str)| {
            // A mark joins two words, but alone it is punctuation or emphasis.
            let before = plan[..at].trim_end_matches(['_', '-', '.']);
            let after = plan[at + name.len()..].trim_start_matches(['_', '-', '.']);
            let written = before.strip_suffix(['/', '\\']).filter(|it| it.ends_with(is_letter));
            let is_elsewhere = written.is_some_and(|it| !ends_with_word(it, folder));
            !before.ends_with(is_letter) && !after.starts_with(is_letter) && !is_elsewhere
        };
        name.split(|c| !is_letter(c)).all(|word| self.words.contains(word))
            && plan.match_indices(name).any(is_mention)
    }
}
