//! How a reader's doubts enter the ledger.

use std::collections::VecDeque;

use super::{Event, Ledger, Place, Raiser, State, Subject, Weight};
use crate::plan::Plan;
use crate::proposal::{Answer, Citation, Doubt, Opinion};
use crate::{DoubtId, Impact, ItemId, Kind};

const MOST_OPTIONS: usize = 4;
const MOST_TERMS: usize = 6;
/// From this pass on, a reply with no account keeps a run going only by doubts of high impact.
const LATE_PASS: u32 = 3;
const MOST_TEXT_BYTES: usize = 2000;
/// Fewer words than this turn up in plans that say something else.
const TELLING_WORDS: usize = 4;

/// When and how doubts were raised.
#[derive(Clone, Copy)]
pub(crate) struct Occasion<'a> {
    pub(crate) plan: &'a Plan,
    pub(crate) pass: u32,
    /// The pass came with an account, so its reader knows a doubt from a note.
    pub(crate) has_account: bool,
}

impl Ledger {
    /// Records doubts, and the follow-ups nested in them. Returns the ids of `doubts` themselves.
    pub(crate) fn record(
        &mut self,
        doubts: Vec<Doubt>,
        parent: Option<DoubtId>,
        occasion: Occasion<'_>,
    ) -> Vec<DoubtId> {
        let outermost = doubts.len();
        let mut queue: VecDeque<_> = doubts.into_iter().map(|doubt| (doubt, parent)).collect();
        let mut ids = Vec::new();
        while let Some((mut doubt, parent)) = queue.pop_front() {
            let mut follow_ups = std::mem::take(&mut doubt.follow_ups);
            if let Some(answer) = &mut doubt.answer {
                follow_ups.append(&mut answer.follow_ups);
            }
            let weight = self.weigh(&doubt, parent, occasion);
            let id = self.record_one(doubt, weight, occasion);
            if let Some(parent) = parent {
                self.adopt(parent, id);
            }
            queue.extend(follow_ups.into_iter().map(|follow_up| (follow_up, Some(id))));
            ids.push(id);
        }
        ids.truncate(outermost);
        ids
    }

    /// Records a doubt that an earlier run left. It was worth asking then, so it is never set aside.
    pub(crate) fn record_carried(&mut self, doubt: Doubt, plan: &Plan) -> DoubtId {
        let occasion = Occasion { plan, pass: 1, has_account: false };
        let id = self.record_one(doubt, Weight::Carried, occasion);
        self.trail_mut(id).is_disputed = true;
        self.take_claim(id);
        id
    }

    fn weigh(&self, doubt: &Doubt, parent: Option<DoubtId>, occasion: Occasion<'_>) -> Weight {
        let arrives_confirmed =
            doubt.says(Opinion::Confirmed) && self.takes_early_answers && doubt.kind != Kind::User;
        let is_minor = doubt.impact.is_some_and(|impact| impact < Impact::High);
        match (occasion.has_account, occasion.pass) {
            (true, _) if arrives_confirmed => Weight::Free,
            // A reader finds something to ask in every pass.
            (true, 2..) => Weight::UnlessConfirmed,
            (false, LATE_PASS..) if is_minor && parent.is_none() => Weight::Minor,
            _ => Weight::Full,
        }
    }

    fn record_one(&mut self, doubt: Doubt, weight: Weight, occasion: Occasion<'_>) -> DoubtId {
        let filled = |text: &String| !text.trim().is_empty();
        let is_disputed = doubt.says(Opinion::Refuted);
        let mut subject = Subject::new(doubt.operator, doubt.kind, &doubt.doubt.0, &doubt.claim.0);
        subject.impact = doubt.impact;
        subject.why = doubt.why.filter(filled);
        subject.breaks = doubt.breaks.filter(filled);
        subject.place = self.locate(doubt.about.as_deref(), doubt.part, occasion.plan);
        subject.options = doubt.options.into_iter().filter(filled).take(MOST_OPTIONS).collect();
        let recommend = doubt.recommend.filter(filled);
        subject.recommend = recommend.and_then(|it| subject.spell_out(&it).ok().map(str::to_owned));
        if subject.options.len() < 2 {
            subject.options.clear();
        }

        let id = self.add(Raiser::Model, subject, occasion.pass, State::Unpruned);
        self.add_terms(id, doubt.search);
        if !self.takes_early_answers {
            // The member's verdict does not count, but the judges should find the lines that it saw.
            self.add_terms(id, doubt.answer.iter().flat_map(quoted_lines).collect());
        }
        let early = doubt.answer.filter(|_| self.takes_early_answers);
        let entry = self.entry_mut(id);
        entry.subject.terms.clone_from(&entry.trail.terms);
        (entry.weight, entry.trail.early, entry.trail.is_disputed) = (weight, early, is_disputed);
        if let Some(key) = doubt.key.filter(filled) {
            self.keys.insert(key.trim().to_owned(), id);
        }
        id
    }

    pub(crate) fn locate(&self, about: Option<&str>, item: Option<ItemId>, plan: &Plan) -> Place {
        let item = item.and_then(|id| self.item(id));
        let part = item.and_then(|item| item.span());
        let mut quoted = plan.find_roughly(about.unwrap_or_default());
        if let Some(part) = part.map(|part| plan.range(part)) {
            quoted.sort_by_key(|&span| !part.contains(&plan.range(span).start));
        }
        let sentences: Vec<_> = quoted.iter().map(|&span| plan.sentence(span)).collect();
        let texts = quoted.first().into_iter().chain(sentences.first()).chain(&part);
        let mut texts = texts
            .map(|&span| plan.text(span))
            .map(|text| &text[..text.floor_char_boundary(MOST_TEXT_BYTES)]);
        Place {
            shown: quoted.first().copied().or(part),
            quote: quoted.first().map(|&span| plan.text(span).to_owned()),
            texts: Vec::from_iter(texts.find(|text| is_telling(text)).map(str::to_owned)),
            about: sentences,
            item: item.map(|item| item.id),
        }
    }

    pub(super) fn adopt(&mut self, parent: DoubtId, child: DoubtId) {
        let is_too_deep = self[parent].depth >= self.max_depth;
        if is_too_deep && self[child].trail.is_disputed {
            let entry = self.entry_mut(child);
            (entry.parent, entry.depth) = (None, 0);
        } else {
            self.link(parent, child);
        }
        let shown = self[parent].subject.place.shown;
        let place = &mut self.subject_mut(child).place;
        place.shown = place.shown.or(shown);
        let event = match self[parent].state {
            _ if is_too_deep => {
                Event::Dropped(format!("It is past the depth limit of {}.", self.max_depth))
            }
            State::Decided { .. } | State::Pruned(_) => Event::orphaned_by(parent),
            _ => Event::Held,
        };
        self.apply(child, event);
    }

    /// Adds search terms, newest first. Returns whether any was new.
    pub(crate) fn add_terms(&mut self, id: DoubtId, terms: Vec<String>) -> bool {
        let known = &mut self.trail_mut(id).terms;
        let mut fresh: Vec<String> = Vec::new();
        for term in terms.iter().map(|term| term.trim()).filter(|term| !term.is_empty()) {
            if fresh.len() < MOST_TERMS && !known.iter().chain(&fresh).any(|seen| seen == term) {
                fresh.push(term.to_owned());
            }
        }
        let has_new = !fresh.is_empty();
        known.splice(0..0, fresh);
        has_new
    }
}

/// What to search for to find an answer's first citations again.
fn quoted_lines(answer: &Answer) -> impl Iterator<Item = String> {
    answer.citations.iter().take(2).filter_map(|citation| match citation {
        Citation::Quote { quote, .. } => Some(quote.trim().lines().next()?.to_owned()),
        Citation::Count { search, .. } => Some(search.clone()),
    })
}

/// Whether a plan that has these words very likely says the same thing.
pub(crate) fn is_telling(text: &str) -> bool {
    let unspaced = text.chars().filter(|&c| crate::words::is_unspaced(c)).count();
    text.split_whitespace().count() + unspaced / 2 >= TELLING_WORDS
}
