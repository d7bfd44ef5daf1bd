//! How much of a tree a ranked search saw.

use std::collections::BTreeMap;

use crate::files::Skip;
use crate::text::{ReadError, size};

#[derive(Default)]
pub(super) struct Coverage<'a> {
    pub(super) ranked: usize,
    /// What is never evidence, counted by kind.
    excluded: BTreeMap<&'static str, usize>,
    /// The paths that may hold evidence and were not searched, by the reason.
    missed: BTreeMap<String, Vec<&'a str>>,
}

impl<'a> Coverage<'a> {
    pub(super) fn note_unread(&mut self, path: &'a str, error: &ReadError) {
        match error {
            ReadError::Binary => *self.excluded.entry("binary").or_default() += 1,
            ReadError::TooLarge { max_bytes } => {
                let why = format!("Over {}, so left out of ranked search", size(*max_bytes));
                self.missed.entry(why).or_default().push(path);
            }
            _ => self.note_skipped(path, &Skip::Unreadable),
        }
    }

    pub(super) fn note_skipped(&mut self, path: &'a str, why: &Skip) {
        let kind = match why {
            Skip::Ignored | Skip::MaybeTracked | Skip::VersionControl => "ignored",
            Skip::Secret => "secret",
            Skip::Plan => "plan",
            Skip::Installed => "installed packages",
            Skip::Nested | Skip::Unlisted | Skip::IgnoredRepository => "nested repository",
            Skip::Outside | Skip::LinkedCode | Skip::Alias(_) => "link",
            Skip::Special => "special file",
            Skip::Unreadable => return self.note_missed(path, "Unreadable"),
            Skip::Absent => return self.note_missed(path, "Not checked out"),
        };
        *self.excluded.entry(kind).or_default() += 1;
    }

    fn note_missed(&mut self, path: &'a str, why: &str) {
        let paths = self.missed.entry(format!("{why}, so not searched")).or_default();
        paths.push(if path.is_empty() { "." } else { path });
    }

    /// `the repository (212 files; left out: binary 3, secret 1)`, unless it has nothing to search.
    pub(super) fn summary(&self, place: &str) -> Option<String> {
        let files = if self.ranked == 1 { "file" } else { "files" };
        let kinds =
            Vec::from_iter(self.excluded.iter().map(|(kind, count)| format!("{kind} {count}")));
        let left_out = if kinds.is_empty() { "" } else { "; left out: " };
        (self.ranked > 0)
            .then(|| format!("{place} ({} {files}{left_out}{})", self.ranked, kinds.join(", ")))
    }

    pub(super) fn warnings(&self) -> Vec<String> {
        const NAMED: usize = 3;
        let warnings = self.missed.iter().map(|(why, paths)| {
            let (named, others) = paths.split_at(paths.len().min(NAMED));
            match others.len() {
                0 => format!("{why}: {}.", named.join(", ")),
                more => format!("{why}: {} and {more} more.", named.join(", ")),
            }
        });
        warnings.collect()
    }
}
