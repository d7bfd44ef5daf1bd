//! Applies edits, and decides whether they correct what they were sent for.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::Inquiry;
use super::edits::Change;
use super::unmade::shown;
use crate::ledger::{Correction, Entry, Event, TRIES, is_telling};
use crate::plan::{Applied, Plan, Span};
use crate::proposal::{Edit, ReviseReply};
use crate::task::CorrectionItem;
use crate::text::squeeze;
use crate::{AppliedEdit, DoubtId, words};

const FEWEST_QUOTE_CHARS: usize = 8;
const NEGATIONS: [&str; 3] = ["never", "no", "not"];

/// What one reply did for one doubt.
#[derive(Default)]
struct Try {
    has_edit: bool,
    fault: Option<String>,
    already: Option<String>,
}

impl Inquiry {
    fn resolve(&self, edits: Vec<Edit>) -> Vec<Change> {
        let pass = self.ledger.iter().next_back().map_or(0, |it| it.pass).max(self.passes.made);
        let resolved = |edit: Edit| Change {
            because: edit.because.iter().filter_map(|it| self.ledger.named(it, pass)).collect(),
            edit,
        };
        edits.into_iter().map(resolved).collect()
    }

    pub(super) fn keep_early_edits(&mut self, edits: Vec<Edit>) {
        // On a panel one member revises, and only after the vote.
        if self.brief.seats() == 1 {
            let changes = self.resolve(edits);
            self.edits.early.extend(changes);
        }
    }

    pub(super) fn apply_early_edits(&mut self) {
        let changes = std::mem::take(&mut self.edits.early);
        self.apply_changes(changes, BTreeMap::new());
    }

    /// Takes a reviser's reply, which counts as one try for each doubt that it was `asked` about.
    pub(super) fn apply_revision(&mut self, reply: ReviseReply, asked: &[DoubtId]) {
        let mut tries: BTreeMap<_, _> = asked.iter().map(|&id| (id, Try::default())).collect();
        for already in reply.already {
            tries.entry(already.id).or_default().already = Some(already.quote);
        }
        self.apply_changes(self.resolve(reply.edits.unwrap_or_default()), tries);
    }

    fn apply_changes(&mut self, changes: Vec<Change>, mut tries: BTreeMap<DoubtId, Try>) {
        let revision = self.plan.revision();
        for Change { edit, because } in changes {
            let named: BTreeSet<_> =
                because.iter().map(|&id| self.ledger.examiner_of(id)).collect();
            let is_cause = |id: &DoubtId| self.ledger[*id].correction().is_some();
            let causes: Vec<DoubtId> = named.iter().copied().filter(is_cause).collect();
            if causes.is_empty() {
                self.offer(edit, &named);
            } else if !causes.iter().all(|&id| self.edits.is_in_effect(&edit, id, &self.plan)) {
                let fault = self.make(&edit, &causes).err();
                for id in causes {
                    let attempt = tries.entry(id).or_default();
                    attempt.has_edit |= fault.is_none();
                    attempt.fault = attempt.fault.take().or_else(|| fault.clone());
                }
            }
        }
        for (id, attempt) in tries {
            let event =
                self.weigh_try(id, attempt).map_or_else(Event::FellShort, |()| Event::Corrected);
            self.ledger.apply(id, event);
        }
        if self.plan.revision() != revision {
            Arc::make_mut(&mut self.filter).add(self.plan.body());
            self.reopen_undone();
        }
        self.withdraw_edit_warnings();
    }

    /// An edit can bring back the very words that an earlier one corrected.
    fn reopen_undone(&mut self) {
        let is_undone = |entry: &Entry| {
            let is_back = |(words, count): &(String, usize)| {
                self.plan.body().matches(words).count() >= *count
            };
            matches!(entry.correction(), Some(Correction::Unread { .. } | Correction::Closed))
                && entry.trail.replaced.as_ref().is_some_and(is_back)
        };
        for id in self.ledger.ids_where(is_undone) {
            let trail = self.ledger.trail_mut(id);
            (trail.replaced, trail.is_reached, trail.reopenings) = (None, false, TRIES);
            let fault = "a later edit brought the words back; correct them, and leave them so";
            self.ledger.apply(id, Event::FellShort(fault.into()));
        }
    }

    fn make(&mut self, edit: &Edit, causes: &[DoubtId]) -> Result<(), String> {
        let found = self.plan.find_first(&edit.find).map(|span| self.plan.sentence(span));
        let sentence =
            found.map(|span| self.plan.text(span).to_owned()).filter(|it| is_telling(it));
        let count = |plan: &Plan| sentence.as_ref().map_or(0, |it| plan.body().matches(it).count());
        let before = count(&self.plan);
        let made = self.plan.edit(&edit.find, &edit.replace, edit.all);
        let made =
            made.map_err(|error| format!("the edit of {} was not applied: {error}", shown(edit)))?;
        let replaced =
            sentence.clone().filter(|_| count(&self.plan) < before).map(|it| (it, before));
        for &id in causes {
            let reaches = made.iter().any(|edit| self.reaches(edit, &self.ledger[id]));
            let trail = self.ledger.trail_mut(id);
            trail.is_reached |= reaches;
            if reaches && trail.replaced.is_none() {
                trail.replaced.clone_from(&replaced);
            }
            let is_first = !self.edits.was_made_for(id);
            let place = &mut self.ledger.subject_mut(id).place;
            if is_first && (place.about.is_empty() || place.texts.is_empty()) {
                place.texts.extend(sentence.clone());
            }
        }
        for Applied { find, replace, span, .. } in made {
            let edit = AppliedEdit { find, replace, because: causes.to_vec() };
            self.edits.applied.push((edit, Some(span)));
        }
        Ok(())
    }

    /// Whether an edit changes the text that a doubt is about, or adds to the part that holds it.
    fn reaches(&self, edit: &Applied, entry: &Entry) -> bool {
        let place = &entry.subject.place;
        let is_its_part = |part: Span| {
            let range = self.plan.range(part);
            place.about.iter().any(|&about| range.contains(&self.plan.range(about).start))
        };
        let mut parts = self.ledger.items().iter().filter_map(|item| {
            item.span().filter(|&part| place.item == Some(item.id) || is_its_part(part))
        });
        let any_edit_will_do = edit.adds || place.about.is_empty();
        !place.is_anchored()
            || place.about.iter().any(|&about| self.plan.reaches(edit, about))
            || (any_edit_will_do && parts.any(|part| self.plan.reaches(edit, part)))
    }

    fn weigh_try(&mut self, id: DoubtId, attempt: Try) -> Result<(), String> {
        let entry = &self.ledger[id];
        match attempt {
            Try { fault: Some(fault), .. } => Err(fault),
            Try { has_edit: true, .. } if entry.trail.is_reached => {
                self.ledger.trail_mut(id).already = None;
                Ok(())
            }
            Try { already: Some(_), .. } if entry.is_missing_name() => {
                Err("`already` cannot answer a missing name: correct it, or say that the plan creates it".into())
            }
            Try { already: Some(_), .. } if entry.trail.reopenings >= TRIES => {
                Err("a later reader found that the plan still relies on it, so it needs an edit".into())
            }
            Try { already: Some(quote), .. } if restates_refuted_claim(&quote, entry) => {
                Err("the `already` quote says the very thing that was refuted, so it needs an edit".into())
            }
            Try { already: Some(quote), .. } => {
                if squeeze(&quote).chars().count() < FEWEST_QUOTE_CHARS || self.plan.find(&quote).is_empty() {
                    return Err("the `already` quote is not in the plan, or has under 8 characters".into());
                }
                self.ledger.trail_mut(id).already = Some(quote.trim().to_owned());
                Ok(())
            }
            Try { has_edit: true, .. } => {
                Err("no edit changes the text at `plan_line` that it is about, or adds to that part".into())
            }
            Try { .. } => Err("no edit named it in `because`, and `already` does not quote the plan".into()),
        }
    }

    /// What has changed since the latest pass, or been said to need no change.
    pub(super) fn unread_corrections(&self) -> Vec<CorrectionItem> {
        let line = |span: Option<Span>| span.map_or(1, |span| self.plan.line_of(span));
        let read = self.passes.read.map_or(0, |version| version.edits);
        let edits = self.edits.applied[read..].iter().map(|(edit, span)| CorrectionItem {
            because: edit.because.clone(),
            line: line(*span),
            before: edit.find.clone(),
            after: edit.replace.clone(),
            already: false,
        });
        let unedited = self.ledger.iter().filter(|entry| entry.is_unread()).filter_map(|entry| {
            let quote = entry.trail.already.as_ref()?;
            Some(CorrectionItem {
                because: vec![entry.id],
                line: line(self.plan.find_first(quote)),
                before: quote.clone(),
                after: quote.clone(),
                already: true,
            })
        });
        unedited.chain(edits).collect()
    }
}

fn restates_refuted_claim(quote: &str, entry: &Entry) -> bool {
    let denies =
        |text: &str| text.split(' ').any(|word| NEGATIONS.contains(&word) || word.ends_with("n't"));
    let claim = words::terms(&entry.subject.claim);
    entry.decision().is_none()
        && !claim.is_empty()
        && claim.is_subset(&words::terms(quote))
        && denies(&quote.to_lowercase()) == denies(&entry.subject.claim.to_lowercase())
}
