//! Which memos have to do with a plan.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::Memo;
use crate::digest::Digest;
use crate::plan::{self, Mark, Plan};
use crate::{Status, text, words};

/// A memo is on a plan's subject if they share this many words.
const BEARING_TERMS: usize = 2;
const SAMPLED_LINES: usize = 12;
/// How many findings are kept that only share a plan's subject.
const MOST_ON_SUBJECT: usize = 16;

/// A plan as a run was given it, ready to be compared with many memos.
pub(crate) struct GivenPlan<'a> {
    pub(crate) plan: Plan,
    /// The questions in the `OPEN` lines of its block.
    pub(crate) open: Vec<&'a str>,
    /// The claims in its `CHECK` lines.
    pub(crate) checks: Vec<&'a str>,
    open_gists: BTreeSet<String>,
    digest: Digest,
    squeezed: String,
    lines: OnceCell<BTreeSet<Digest>>,
    terms: BTreeSet<String>,
}

impl<'a> GivenPlan<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        let (plan, mut open, mut checks) = (Plan::new(text), Vec::new(), Vec::new());
        for mark in plan::marks(text) {
            match mark {
                Mark::Open(question) => open.push(question),
                Mark::Check(claim) => checks.push(claim),
                Mark::Decided { .. } => {}
            }
        }
        Self {
            open_gists: open.iter().copied().map(Mark::gist).collect(),
            digest: plan.digest(),
            squeezed: text::squeeze(plan.body()),
            lines: OnceCell::new(),
            terms: words::terms(plan.body()),
            plan,
            open,
            checks,
        }
    }

    /// Whether a refutation or a question still stands in this plan.
    pub(crate) fn carries(&self, memo: &Memo) -> bool {
        if memo.is_decision() || memo.status() == Status::Confirmed {
            return false;
        }
        let is_named = match (&memo.carry, &memo.correction) {
            (Some(carry), _) => carry.plans.contains(&self.digest),
            // A memo of store format 1 knows its plan only by its correction.
            (None, Some(past)) => past.plan_before == self.digest && past.already.is_none(),
            (None, None) => false,
        };
        let has_its_text = || {
            self.text_of(memo).is_some() && (memo.status() == Status::Refuted || self.is_like(memo))
        };
        let is_open =
            || !self.open.is_empty() && self.open_gists.contains(&Mark::gist(&memo.doubt));
        is_named || has_its_text() || is_open()
    }

    fn is_like(&self, memo: &Memo) -> bool {
        let sample = memo.carry.as_ref().map_or(&[][..], |carry| &carry.lines);
        let lines = self.lines.get_or_init(|| line_digests(self.plan.body()).collect());
        2 * sample.iter().filter(|line| lines.contains(line)).count() > sample.len()
    }

    /// The words that a memo is about, if this plan has them.
    pub(crate) fn text_of<'m>(&self, memo: &'m Memo) -> Option<&'m str> {
        let carry = memo.carry.as_ref().filter(|carry| !carry.texts.is_empty())?;
        let has = |text: &&str| self.squeezed.contains(&text::squeeze(text));
        let whole = carry.texts.iter().map(String::as_str).find(has);
        if whole.is_some()
            || memo.correction.as_ref().is_some_and(|it| it.plan_after == self.digest)
        {
            return whole;
        }
        // The rest of the sentence may have changed around the words that were wrong.
        let words = carry.raised.about.as_deref().unwrap_or(memo.claim.trim_end_matches('.'));
        let words = Some(words).filter(has)?;
        let closest = self.plan.text(self.plan.closest_sentence(&memo.claim)?);
        text::squeeze(closest).contains(&text::squeeze(words)).then_some(words)
    }

    /// How many words a memo shares with the plan, if that is enough to be on its subject.
    pub(crate) fn closeness(&self, memo: &Memo) -> Option<usize> {
        let terms = words::terms(&format!("{} {}", memo.doubt, memo.claim));
        Some(terms.intersection(&self.terms).count()).filter(|&shared| shared >= BEARING_TERMS)
    }

    /// The memos that it carries, and then the closest findings.
    pub(crate) fn bearing<'m>(&self, memos: impl IntoIterator<Item = &'m Memo>) -> Vec<&'m Memo> {
        let (mut carried, mut close) = (Vec::new(), Vec::new());
        for memo in memos {
            if self.carries(memo) {
                carried.push(memo);
            } else if !memo.receipts().is_empty() {
                close.extend(self.closeness(memo).map(|shared| (shared, memo)));
            }
        }
        close.sort_by_key(|(shared, _)| Reverse(*shared));
        carried.extend(close.into_iter().take(MOST_ON_SUBJECT).map(|(_, memo)| memo));
        carried
    }
}

/// A few lines from all over a plan, by which to know it after some edits.
pub(crate) fn sample_lines(plan: &str) -> Vec<Digest> {
    let lines: Vec<_> = line_digests(plan).collect();
    lines.iter().copied().step_by(lines.len().div_ceil(SAMPLED_LINES).max(1)).collect()
}

fn line_digests(plan: &str) -> impl Iterator<Item = Digest> {
    let lines = plan.lines().map(descartes_plan::without_marker).map(str::trim);
    lines.filter(|line| line.contains(char::is_alphanumeric)).map(|line| Digest::of([line]))
}

impl Memo {
    /// Those of `memos` that a run on `plan` would use: the refutations and questions that still
    /// stand in it, and the findings closest to its subject.
    pub fn bearing_on(plan: &str, memos: &[Self]) -> Vec<Self> {
        GivenPlan::new(plan).bearing(memos).into_iter().cloned().collect()
    }
}
