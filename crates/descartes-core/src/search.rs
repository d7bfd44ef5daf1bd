//! Literal searches, whose counts prove absence and uniqueness.

use globset::{GlobBuilder, GlobSet};
use serde::{Deserialize, Serialize};

use crate::{Failure, text};

/// What a [`Search`] looks through.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Target {
    /// The lines of files: those that hold the literal are counted.
    #[default]
    Lines,
    /// The paths of files: those equal to the literal, or inside a folder equal to it, are counted.
    Paths,
}

/// A case-sensitive search for a literal.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Search {
    /// The text to find.
    pub literal: String,
    /// A glob that narrows the files. `None` is the `context` and the whole repository.
    pub within: Option<String>,
    /// Lines or paths.
    pub target: Target,
    /// Whether the places are wanted, and not only their number.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) lists_all: bool,
}

impl Search {
    /// Counts the lines that hold `literal`, in the files that match the glob `within`.
    pub fn lines(literal: impl Into<String>, within: Option<String>) -> Self {
        Self { literal: literal.into(), within, target: Target::Lines, lists_all: false }
    }

    /// Counts the files at or under `path`.
    pub fn path(path: impl Into<String>) -> Self {
        Self { literal: path.into(), within: None, target: Target::Paths, lists_all: false }
    }

    pub(crate) fn listing_all(self) -> Self {
        Self { lists_all: true, ..self }
    }

    /// An empty tally, which [records](Tally::record) as many hits as this search wants.
    pub fn tally(&self) -> Tally {
        Tally { lists_all: self.lists_all, ..Tally::default() }
    }

    /// The files that the search covers.
    ///
    /// # Errors
    /// If the glob is not valid.
    pub fn scope(&self) -> Result<Scope, Failure> {
        let Some(within) = &self.within else { return Ok(Scope(None)) };
        let invalid = |error| Failure::new(format!("`in` is not a valid glob: {error}"));
        let slashed = within.trim().replace('\\', "/");
        let glob = slashed.trim_start_matches("./").trim_matches('/');
        if glob.is_empty() || glob == "." {
            return Ok(Scope(None));
        }
        let anchor = if glob.contains('/') { "" } else { "**/" };
        // Brackets are common in real paths, such as `app/[id]/page.tsx`.
        let verbatim = globset::escape(glob);
        let mut set = GlobSet::builder();
        for pattern in [glob, &verbatim] {
            for suffix in ["", "/**"] {
                let pattern = format!("{anchor}{pattern}{suffix}");
                let glob = GlobBuilder::new(&pattern).literal_separator(true).build();
                set.add(glob.map_err(invalid)?);
            }
        }
        Ok(Scope(Some(set.build().map_err(invalid)?)))
    }

    /// Whether the literal, read as a path, names the file at `path` or a folder above it.
    pub fn names_path(&self, path: &str) -> bool {
        let wanted = self.literal.trim().trim_start_matches("./").trim_end_matches('/');
        let is_whole = |(at, _): (usize, &str)| {
            let starts = at == 0 || (self.target == Target::Lines && path[..at].ends_with('/'));
            starts && matches!(path.as_bytes().get(at + wanted.len()), None | Some(b'/'))
        };
        !wanted.is_empty() && path.match_indices(wanted).any(is_whole)
    }
}

/// A compiled glob. One without a slash matches at any depth, and a folder covers all below it.
#[derive(Clone, Debug)]
pub struct Scope(Option<GlobSet>);

impl Scope {
    /// Whether the source, a path with forward slashes or `context`, is searched.
    pub fn contains(&self, source: &str) -> bool {
        self.0.as_ref().is_none_or(|globs| globs.is_match(source))
    }
}

/// A line, or a path, that a [`Search`] found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Hit {
    /// The file, or `context`.
    pub source: String,
    /// The line, from 1; 0 for a path.
    pub line: usize,
    /// The start of the line's text.
    pub text: String,
}

/// The result of a [`Search`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tally {
    /// How many lines or paths matched.
    pub count: usize,
    /// The first few of them, in order of source and line.
    pub hits: Vec<Hit>,
    /// How many sources in scope were searched.
    pub searched: usize,
    /// How many files in scope are never evidence: binaries, secrets, plans and links that leave.
    pub excluded: usize,
    /// How many files or folders in scope could not be searched. Any makes the count no proof.
    pub unread: usize,
    /// A file in scope that [`Search::names_path`]. No mention of a path does not show its absence.
    pub named_file: Option<String>,
    /// The dependency that was searched, as `dep:PACKAGE@VERSION`.
    pub package: Option<String>,
    #[serde(skip)]
    lists_all: bool,
    /// The first few places that were not read, each with the reason, and how many more there are.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    gaps: Vec<String>,
    #[serde(default)]
    unnamed_gaps: usize,
}

impl Tally {
    const NAMED_GAPS: usize = 3;
    const KEPT_HITS: usize = 8;
    const LISTED_HITS: usize = 300;
    const HIT_CHARS: usize = 160;

    /// Counts one match, and keeps it if it is among the first few.
    pub fn record(&mut self, source: &str, line: usize, text: &str) {
        self.count += 1;
        if self.hits.len() < if self.lists_all { Self::LISTED_HITS } else { Self::KEPT_HITS } {
            let text = text::clip(text.trim(), Self::HIT_CHARS).into_owned();
            self.hits.push(Hit { source: source.to_owned(), line, text });
        }
    }

    /// Names a place in scope that was not read. Whether it is `unread` is for the caller to say.
    pub fn name_gap(&mut self, path: &str, why: &str) {
        if self.gaps.len() < Self::NAMED_GAPS {
            let path = if path.is_empty() { "." } else { path };
            let path = text::clip(path, Self::HIT_CHARS).replace(char::is_control, " ");
            self.gaps.push(format!("`{path}` ({why})"));
        } else {
            self.unnamed_gaps += 1;
        }
    }

    /// The places that were not read, in words, if there are any.
    pub fn gaps(&self) -> Option<String> {
        let named = self.gaps.join(", ");
        match self.unnamed_gaps {
            _ if named.is_empty() => None,
            0 => Some(named),
            more => Some(format!("{named} and {more} more")),
        }
    }

    /// Takes in the same search of another folder, whose sources start with `prefix`.
    pub fn absorb(&mut self, other: Self, prefix: &str) {
        let count = self.count + other.count;
        for hit in &other.hits {
            self.record(&format!("{prefix}{}", hit.source), hit.line, &hit.text);
        }
        if let Some(gaps) = other.gaps() {
            self.name_gap(prefix, &gaps);
        }
        self.count = count;
        self.searched += other.searched;
        self.excluded += other.excluded;
        self.unread += other.unread;
        let named_file = other.named_file.map(|file| format!("{prefix}{file}"));
        self.named_file = self.named_file.take().or(named_file);
    }

    /// Whether the search covered something, and all that it was meant to.
    pub fn is_complete(&self) -> bool {
        self.searched > 0 && self.unread == 0
    }
}
