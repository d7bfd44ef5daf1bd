//! Ranked search, in two steps.
//!
//! The index keeps only each text's hashed terms, which is enough to shortlist texts. The few on the
//! shortlist are then read afresh and cut into passages, so no text of a file stays in memory.

mod context;
mod index;
mod passages;
mod purpose;
mod query;
mod score;
mod terms;
mod vocabulary;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use descartes_core::evidence::{Passage, PlanFilter};
use rayon::prelude::*;

pub(crate) use context::{Context, Section};
pub(crate) use index::{Entry, Index, Indexes};
pub(crate) use purpose::Purpose;
pub(crate) use query::Query;
pub(crate) use terms::Terms;

use self::score::Scorer;
use self::vocabulary::Vocabulary;
use crate::deps::Installed;
use crate::files::{File, Tree};
use crate::mask_secrets;

/// How many more texts are read than passages are wanted.
const SPARE_TEXTS: usize = 16;
/// What a text's next passage is worth against the one before, so that one file cannot fill the list.
const REPEAT_WEIGHT: f32 = 0.75;
/// What a passage's own score counts for, beside that of its whole text.
const PASSAGE_WEIGHT: f32 = 1.2;

/// A text that is ranked as a whole.
pub(crate) enum Candidate<'a> {
    /// A file of the repository, or else of `package`.
    File {
        tree: Tree<'a>,
        package: Option<&'a Installed>,
        file: &'a File,
        terms: &'a Terms,
    },
    Section(&'a Section),
}

impl Candidate<'_> {
    pub(crate) fn path(&self) -> Option<&str> {
        match self {
            Self::File { file, .. } => Some(&file.path),
            Self::Section(_) => None,
        }
    }

    /// The name by which the text is cited.
    fn source(&self) -> String {
        match self {
            Self::File { package: Some(package), file, .. } => package.source(&file.path),
            Self::File { package: None, file, .. } => file.path.clone(),
            Self::Section(section) => section.source.to_string(),
        }
    }

    fn terms(&self) -> &Terms {
        match self {
            Self::File { terms, .. } => terms,
            Self::Section(section) => &section.terms,
        }
    }
}

struct Found {
    score: f32,
    /// Whether it is the best passage of its text.
    is_first: bool,
    /// Where the passage lies in its source.
    bytes: Range<usize>,
    passage: Passage,
}

/// The best passages for `query`, filtered and masked. No two overlap, and the first half come
/// from different texts.
pub(crate) fn search(
    candidates: &[Candidate<'_>],
    query: &Query,
    limit: usize,
    filter: &PlanFilter,
) -> Vec<Passage> {
    let (scorer, scores) = Scorer::fit(query, candidates);
    let mut shortlist: Vec<_> = candidates.iter().zip(scores).filter(|(_, s)| *s > 0.0).collect();
    shortlist.sort_by(|(_, a), (_, b)| b.total_cmp(a));

    let mut found = Vec::new();
    // One batch is enough, unless the best texts turn out to be copies of the plan.
    for batch in shortlist.chunks(limit.saturating_add(SPARE_TEXTS)) {
        found.par_extend(batch.par_iter().flat_map_iter(|&(candidate, score)| {
            passages_of(candidate, score, &scorer, limit, filter)
        }));
        if found.len() >= limit {
            break;
        }
    }
    found.sort_by(|a, b| b.score.total_cmp(&a.score));

    let mut taken = BTreeMap::<String, Vec<Range<usize>>>::new();
    found.retain(|Found { bytes, passage, .. }| {
        let taken = taken.entry(passage.source.clone()).or_default();
        let is_new = !taken.iter().any(|other| passages::overlap(other, bytes));
        if is_new {
            taken.push(bytes.clone());
        }
        is_new
    });
    let mut places = limit.div_ceil(2);
    let (leading, others): (Vec<_>, Vec<_>) = found.into_iter().partition(|found| {
        let leads = found.is_first && places > 0;
        places -= usize::from(leads);
        leads
    });
    leading.into_iter().chain(others).take(limit).map(|found| found.passage).collect()
}

/// The names that `query` writes as code, and that none of `candidates` holds.
pub(crate) fn absent_names<'q>(candidates: &[Candidate<'_>], query: &'q str) -> Vec<&'q str> {
    query::names(query).filter(|name| !candidates.iter().any(holds(name))).collect()
}

/// A test of whether a text has the identifier `name`. One made of stop words is in every text.
pub(crate) fn holds(name: &str) -> impl Fn(&Candidate<'_>) -> bool {
    let term = Vocabulary::with(|vocabulary| vocabulary.name(name));
    move |text| term.is_none_or(|term| text.terms().usage(term).is_some())
}

fn passages_of(
    candidate: &Candidate<'_>,
    mut text_score: f32,
    scorer: &Scorer<'_>,
    limit: usize,
    filter: &PlanFilter,
) -> Vec<Found> {
    let (text, offset, first_line) = match candidate {
        Candidate::Section(section) => {
            (Cow::Borrowed(section.text.as_str()), section.offset, section.first_line)
        }
        Candidate::File { tree, file, .. } => {
            // It was read a moment ago, so a failure means that it has just been removed.
            let Ok(raw) = tree.text(file) else { return Vec::new() };
            let filtered = filter.apply(&raw);
            if let Cow::Owned(rest) = &filtered {
                text_score = scorer
                    .text_score(candidate.path(), &Terms::of_file(&file.path, rest, tree.kind));
            }
            (Cow::Owned(mask_secrets(&filtered).into_owned()), 0, 1)
        }
    };
    let source = &candidate.source();
    let mut weight = PASSAGE_WEIGHT * scorer.weight(candidate.path(), candidate.terms().purpose);
    let mut text_share = 1.0;
    let is_continued = matches!(candidate, Candidate::Section(section) if !section.is_last);
    let windows = passages::best(&text, is_continued, scorer, limit).into_iter();
    let windows = windows.enumerate().map(|(at, mut window)| {
        if let Some(path) = candidate.path().filter(|_| at == 0) {
            window.finish_definition(path, &text);
        }
        let score = text_share * text_score + weight * window.score;
        weight *= REPEAT_WEIGHT;
        text_share *= REPEAT_WEIGHT;
        let bytes = offset + window.bytes.start..offset + window.bytes.end;
        let lines = text[window.bytes].trim_end().replace("\r\n", "\n");
        let passage = Passage::new(source, first_line + window.lines_before, lines);
        Found { score, is_first: at == 0, bytes, passage }
    });
    windows.collect()
}
