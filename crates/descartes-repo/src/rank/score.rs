//! BM25 over whole texts, plus what their paths and definitions say.

use rayon::prelude::*;

use super::Candidate;
use super::purpose::Purpose;
use super::query::{Query, Wanted};
use super::terms::{Field, Terms, Usage};

/// BM25's `k1`: how soon repeats stop adding to a text's score.
const SATURATION: f32 = 2.5;
/// BM25's `b`: how much a long text is marked down.
const LENGTH_PENALTY: f32 = 0.8;
/// The weight of each part of a path that the query spells out.
const NAMED_PATH_PART: f32 = 0.7;

/// What each way of holding one term of the query is worth. Rarer is worth more.
#[derive(Clone, Copy)]
pub(super) struct Worth {
    pub(super) mention: f32,
    fields: [f32; Field::ALL.len()],
}

impl Worth {
    pub(super) fn of(&self, field: Field) -> f32 {
        self.fields[field as usize]
    }
}

/// How many texts hold one term.
#[derive(Clone, Copy, Default)]
struct Holders {
    mentions: usize,
    fields: [usize; Field::ALL.len()],
}

/// A query, weighed against the texts that it is put to.
pub(super) struct Scorer<'a> {
    pub(super) query: &'a Query,
    /// In the order of the query's terms.
    pub(super) worths: Vec<Worth>,
    /// The rarity of what only one text has.
    unique: f32,
    mean_len: f32,
}

impl<'a> Scorer<'a> {
    /// The scorer, and the score of each candidate.
    pub(super) fn fit(query: &'a Query, candidates: &[Candidate<'_>]) -> (Self, Vec<f32>) {
        let shared: Vec<_> =
            candidates.par_iter().map(|text| shared(query, text.terms())).collect();
        let mut holders = vec![Holders::default(); query.terms.len()];
        for &(at, usage) in shared.iter().flatten() {
            holders[at].mentions += usize::from(usage.count > 0);
            for field in Field::ALL {
                holders[at].fields[field as usize] += usize::from(usage.is_in(field));
            }
        }
        let total = candidates.len() as f32;
        let rarity = |holders: usize| ((total + 1.0) / (holders as f32 + 0.5)).ln();
        let worths = query.terms.iter().zip(holders).map(|(wanted, holders)| Worth {
            mention: wanted.stress * rarity(holders.mentions),
            fields: Field::ALL.map(|field| {
                let weight = field_weight(field, wanted, query);
                wanted.stress * weight * rarity(holders.fields[field as usize])
            }),
        });
        let mean_len = mean_len(candidates);
        let scorer = Self { query, worths: worths.collect(), unique: rarity(1), mean_len };
        let texts = candidates.par_iter().zip(&shared);
        let scores = texts.map(|(text, shared)| scorer.score(text.path(), text.terms(), shared));
        let scores = scores.collect();
        (scorer, scores)
    }

    /// The score of a text that was not among the candidates.
    pub(super) fn text_score(&self, path: Option<&str>, terms: &Terms) -> f32 {
        self.score(path, terms, &shared(self.query, terms))
    }

    /// What a match in the file at `path`, or else in the context, counts for.
    pub(super) fn weight(&self, path: Option<&str>, purpose: Purpose) -> f32 {
        let is_named = path.is_some_and(|path| self.query.named_parts(path) > 0);
        if is_named || self.query.asks_for(purpose) { 1.0 } else { purpose.weight() }
    }

    fn score(&self, path: Option<&str>, terms: &Terms, shared: &[(usize, Usage)]) -> f32 {
        if shared.is_empty() {
            return 0.0;
        }
        let relative_len = 1.0 - LENGTH_PENALTY + LENGTH_PENALTY * terms.len as f32 / self.mean_len;
        let worths = shared.iter().map(|&(at, usage)| {
            let worth = self.worths[at];
            let fields = Field::ALL.into_iter().filter(|&field| usage.is_in(field));
            worth.mention * saturate(f32::from(usage.count) / relative_len, SATURATION)
                + fields.map(|field| worth.of(field)).sum::<f32>()
        });
        let named_parts = path.map_or(0, |path| self.query.named_parts(path)) as f32;
        let named = NAMED_PATH_PART * self.unique * named_parts;
        self.weight(path, terms.purpose) * (worths.sum::<f32>() + named)
    }
}

/// The usual length of source code, which a mass of small fixtures or long translations must not
/// move. Where there is no source, that of all texts.
fn mean_len(candidates: &[Candidate<'_>]) -> f32 {
    let texts = candidates.iter().map(Candidate::terms);
    let has_source = texts.clone().any(|terms| terms.purpose == Purpose::Source);
    let texts = texts.filter(|terms| terms.purpose == Purpose::Source || !has_source);
    let (count, len) = texts.fold((0, 0), |(count, len), terms| (count + 1, len + terms.len));
    (len as f32 / count as f32).max(1.0)
}

/// What a term counts for in `field`, where a mention counts for 1.
fn field_weight(field: Field, wanted: &Wanted, query: &Query) -> f32 {
    match field {
        // A question is about the names in it. A report also names much in passing.
        Field::Definition if wanted.is_name && !query.is_report => 2.0,
        Field::Definition if wanted.is_name => 0.7,
        Field::Definition => 0.1,
        Field::DefinitionPart => 0.3,
        Field::Folder | Field::FileName => 1.0,
    }
}

/// What `count` mentions are worth, where one is worth 1 and no number more than `1 + saturation`.
pub(super) fn saturate(count: f32, saturation: f32) -> f32 {
    count * (saturation + 1.0) / (count + saturation)
}

/// The terms that a text shares with the query, by their position in the query.
fn shared(query: &Query, terms: &Terms) -> Vec<(usize, Usage)> {
    let wanted = query.terms.iter().enumerate();
    wanted.filter_map(|(at, wanted)| Some((at, terms.usage(wanted.term)?))).collect()
}
