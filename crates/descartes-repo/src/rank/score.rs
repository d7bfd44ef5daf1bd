//! BM25 over whole texts, plus what their paths and definitions say.

use rayon::prelude::*;

use super::Candidate;
use super::query::Query;
use super::role::Role;
use super::terms::{Terms, Usage};

/// BM25's `k1`: how soon repeats stop adding to a score.
const SATURATION: f32 = 1.2;
/// BM25's `b`: how much a long text is marked down.
const LENGTH_PENALTY: f32 = 0.75;
/// The weights of defining a name in the query, and of defining what may be just a word in it.
const DEFINED_NAME: f32 = 2.5;
const DEFINED_WORD: f32 = 0.4;
/// The weight of each part of a path that the query spells out.
const NAMED_PATH_PART: f32 = 1.5;

/// What each way of holding one term of the query is worth. Rarer is worth more.
#[derive(Clone, Copy)]
pub(super) struct Worth {
    pub(super) mention: f32,
    pub(super) definition: f32,
    path: f32,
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
        let mut holders = vec![[0; 3]; query.terms.len()];
        for &(at, usage) in shared.iter().flatten() {
            let [mentions, definitions, paths] = &mut holders[at];
            *mentions += usize::from(usage.count > 0);
            *definitions += usize::from(usage.is_defined);
            *paths += usize::from(usage.is_in_path);
        }
        let total = candidates.len() as f32;
        let rarity = |holders: usize| ((total + 1.0) / (holders as f32 + 0.5)).ln();
        let worths =
            query.terms.iter().zip(holders).map(|(wanted, [mentions, definitions, paths])| {
                let stress = 1.0 + f32::from(wanted.repeats).ln();
                let definition = if wanted.is_name {
                    DEFINED_NAME * rarity(definitions)
                } else {
                    DEFINED_WORD * rarity(mentions)
                };
                Worth {
                    mention: stress * rarity(mentions),
                    definition: stress * definition,
                    path: stress * rarity(paths),
                }
            });
        let total_len: usize = candidates.iter().map(|text| text.terms().len).sum();
        let mean_len = (total_len as f32 / total).max(1.0);
        let scorer = Self { query, worths: worths.collect(), unique: rarity(1), mean_len };
        let texts = candidates.par_iter().zip(&shared);
        let scores =
            texts.map(|(text, shared)| scorer.score(text.path(), text.terms().len, shared));
        let scores = scores.collect();
        (scorer, scores)
    }

    /// The score of a text that was not among the candidates.
    pub(super) fn text_score(&self, path: Option<&str>, terms: &Terms) -> f32 {
        self.score(path, terms.len, &shared(self.query, terms))
    }

    /// What a match in the file at `path`, or else in the context, counts for.
    pub(super) fn weight(&self, path: Option<&str>) -> f32 {
        let unnamed = path.filter(|path| self.query.named_parts(path) == 0);
        unnamed.map(Role::of).filter(|&role| !self.query.asks_for(role)).map_or(1.0, Role::weight)
    }

    fn score(&self, path: Option<&str>, len: usize, shared: &[(usize, Usage)]) -> f32 {
        if shared.is_empty() {
            return 0.0;
        }
        let relative_len = 1.0 - LENGTH_PENALTY + LENGTH_PENALTY * len as f32 / self.mean_len;
        let terms = shared.iter().map(|&(at, usage)| {
            let worth = self.worths[at];
            worth.mention * saturate(f32::from(usage.count) / relative_len)
                + worth.definition * f32::from(usage.is_defined)
                + worth.path * f32::from(usage.is_in_path)
        });
        let named_parts = path.map_or(0, |path| self.query.named_parts(path)) as f32;
        self.weight(path) * (terms.sum::<f32>() + NAMED_PATH_PART * self.unique * named_parts)
    }
}

/// What `count` mentions are worth, where one is worth 1.
pub(super) fn saturate(count: f32) -> f32 {
    count * (SATURATION + 1.0) / (count + SATURATION)
}

/// The terms that a text shares with the query, by their position in the query.
fn shared(query: &Query, terms: &Terms) -> Vec<(usize, Usage)> {
    let wanted = query.terms.iter().enumerate();
    wanted.filter_map(|(at, wanted)| Some((at, terms.usage(wanted.term)?))).collect()
}
