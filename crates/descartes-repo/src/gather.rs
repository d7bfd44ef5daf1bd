//! Puts a topic to the context and the repository, and accounts for what was not searched.

use std::collections::BTreeMap;

use descartes_core::evidence::{Gathered, PlanFilter, Topic};

use crate::ReadError;
use crate::files::{Skip, Tree};
use crate::rank::{self, Candidate, Context, Index};
use crate::text::size;

pub(crate) fn gather(
    repository: Option<(Tree<'_>, &Index)>,
    context: Option<&Context>,
    topic: &Topic,
    filter: &PlanFilter,
) -> Gathered {
    let mut gathered = Gathered::default();
    let mut candidates = Vec::new();
    let sections = context.map(|context| context.sections(filter));
    if let Some(sections) = &sections {
        candidates.extend(sections.iter().map(Candidate::Section));
        gathered.searched.push("the context".to_owned());
    }
    let (listing, entries);
    if let Some((tree, index)) = repository {
        listing = tree.list();
        entries = index.refresh(tree, &listing.files);
        let mut coverage = Coverage::default();
        for (file, entry) in listing.files.iter().zip(&entries) {
            match entry.terms(tree, file) {
                Ok(terms) => {
                    coverage.ranked += 1;
                    candidates.push(Candidate::File { tree, file, terms });
                }
                Err(error) => coverage.note_unread(&file.path, error),
            }
        }
        for skipped in &listing.skipped {
            coverage.note_skipped(&skipped.path, &skipped.why);
        }
        gathered.searched.extend(coverage.summary());
        gathered.warnings = coverage.warnings();
    }
    gathered.passages = rank::search(&candidates, &topic.query(), topic.limit, filter);
    gathered
}

/// How much of a repository a ranked search saw.
#[derive(Default)]
struct Coverage<'a> {
    ranked: usize,
    /// What is never evidence, counted by kind.
    excluded: BTreeMap<&'static str, usize>,
    /// The paths that may hold evidence and were not searched, by the reason.
    missed: BTreeMap<String, Vec<&'a str>>,
}

impl<'a> Coverage<'a> {
    fn note_unread(&mut self, path: &'a str, error: &ReadError) {
        match error {
            ReadError::Binary => *self.excluded.entry("binary").or_default() += 1,
            ReadError::TooLarge { max_bytes } => {
                let why = format!("Over {}, so left out of ranked search", size(*max_bytes));
                self.missed.entry(why).or_default().push(path);
            }
            _ => self.note_skipped(path, &Skip::Unreadable),
        }
    }

    fn note_skipped(&mut self, path: &'a str, why: &Skip) {
        let kind = match why {
            Skip::Ignored | Skip::VersionControl => "ignored",
            Skip::Secret => "secret",
            Skip::Plan => "plan",
            Skip::Nested => "nested repository",
            Skip::Outside | Skip::Alias(_) => "link",
            Skip::Special => "special file",
            Skip::Unreadable => {
                let paths =
                    self.missed.entry("Unreadable, so not searched".to_owned()).or_default();
                return paths.push(if path.is_empty() { "." } else { path });
            }
        };
        *self.excluded.entry(kind).or_default() += 1;
    }

    /// `the repository (212 files; left out: binary 3, secret 1)`, unless it has nothing to search.
    fn summary(&self) -> Option<String> {
        let files = if self.ranked == 1 { "file" } else { "files" };
        let kinds =
            Vec::from_iter(self.excluded.iter().map(|(kind, count)| format!("{kind} {count}")));
        let left_out = if kinds.is_empty() { "" } else { "; left out: " };
        (self.ranked > 0).then(|| {
            format!("the repository ({} {files}{left_out}{})", self.ranked, kinds.join(", "))
        })
    }

    fn warnings(&self) -> Vec<String> {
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
