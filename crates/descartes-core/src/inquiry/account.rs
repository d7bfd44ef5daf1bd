//! The account: which parts and related files were examined, and which are gaps.

use std::collections::BTreeMap;

use super::Inquiry;
use super::rounds::Reader;
use super::wave::Wave;
use crate::ledger::{Entry, Event, Item, ItemKind, Place, Raiser, State, Subject};
use crate::{
    Account, Coverage, DoubtId, FileCoverage, Impact, ItemId, Kind, Operator, PartCoverage, Receipt,
};

const ROUNDS: u8 = 2;

impl Inquiry {
    /// The doubts that count as an account of each item.
    fn doubts_by_item(&self) -> BTreeMap<ItemId, Vec<DoubtId>> {
        let items = self.ledger.items();
        let parts: Vec<_> =
            items.iter().filter_map(|it| Some((it.id, self.plan.range(it.span()?)))).collect();
        let mut by_item = BTreeMap::<ItemId, Vec<DoubtId>>::new();
        for entry in self.ledger.iter().filter(|entry| is_account(entry)) {
            let Place { shown, item, .. } = &entry.subject.place;
            let start = shown.map(|span| self.plan.range(span).start);
            let around = parts.iter().find(|(_, part)| start.is_some_and(|it| part.contains(&it)));
            let cited = items.iter().filter(|item| is_cited(item, entry)).map(|item| item.id);
            for id in item.iter().copied().chain(around.map(|(id, _)| *id)).chain(cited) {
                let doubts = by_item.entry(id).or_default();
                if doubts.last() != Some(&entry.id) {
                    doubts.push(entry.id);
                }
            }
        }
        by_item
    }

    /// The items that owe an account and have none.
    pub(super) fn gaps(&self) -> Vec<&Item> {
        let doubted = self.doubts_by_item();
        let is_gap = |item: &&Item| {
            item.owes_account() && item.statement.is_none() && !doubted.contains_key(&item.id)
        };
        self.ledger.items().iter().filter(is_gap).collect()
    }

    /// Asks once more for what the latest pass left out of its account.
    pub(super) fn ask_account(&mut self) -> Option<Wave> {
        let is_due = std::mem::take(&mut self.passes.is_account_due);
        if !is_due || self.is_over_budget() || self.gaps().is_empty() {
            return None;
        }
        let lead = self.lead_seat();
        let readers = self.readers_of(self.account_task(), lead..lead + 1);
        self.begin_rounds(readers, ROUNDS, Self::apply_account)
    }

    fn apply_account(&mut self, readers: Vec<Reader>) {
        for reader in readers {
            let failure = reader.failure().cloned();
            if let Some(reply) = reader.into_reply() {
                self.take_raise(reply, self.passes.made);
            }
            if let Some(failure) = failure {
                self.warn(format!("The account could not be completed: {failure}"));
            }
        }
    }

    /// Makes each gap of a strict run an unexamined doubt, which blocks and which the user can answer.
    pub(super) fn enter_gaps(&mut self) {
        let mut gaps: BTreeMap<ItemId, Subject> =
            self.gaps().into_iter().map(|item| (item.id, subject_of_gap(item))).collect();
        for id in self.ledger.ids_where(|entry| matches!(entry.state, State::Unexamined)) {
            if let Raiser::Gap(item) = self.ledger[id].raiser
                && gaps.remove(&item).is_none()
            {
                self.ledger.apply(id, Event::Dropped("A later reader accounted for it.".into()));
            }
        }
        for (item, subject) in gaps {
            self.ledger.add(Raiser::Gap(item), subject, self.passes.made, State::Unexamined);
        }
    }

    pub(super) fn coverage(&self) -> Coverage {
        let (mut doubted, mut coverage) = (self.doubts_by_item(), Coverage::default());
        for item in self.ledger.items().iter().filter(|item| item.owes_account()) {
            let (id, doubts) = (item.id.to_string(), doubted.remove(&item.id).unwrap_or_default());
            let statement = item.statement.clone();
            // The user may let a gap stand, but that examines nothing.
            let is_gap = |id: &DoubtId| matches!(self.ledger[*id].raiser, Raiser::Gap(_));
            let account = Account {
                examined: statement.is_some() || !doubts.iter().all(is_gap),
                doubts,
                why: statement.as_ref().map(|it| it.why.clone()).filter(|why| !why.is_empty()),
                receipts: statement.map(|it| it.receipts).unwrap_or_default(),
            };
            match &item.kind {
                ItemKind::Part { span, title, .. } => {
                    coverage.parts += 1;
                    coverage.examined += usize::from(account.examined);
                    let (line, title) = (self.plan.line_of(*span), title.clone());
                    coverage.by_part.push(PartCoverage { id, line, title, account });
                }
                ItemKind::File(file) => {
                    coverage.related.push(FileCoverage { id, path: file.path.clone(), account });
                }
            }
        }
        coverage
    }
}

/// The check reads names and not steps, and a doubt that was pruned or deferred examined nothing.
fn is_account(entry: &Entry) -> bool {
    match entry.raiser {
        Raiser::Model => entry.status().is_some(),
        Raiser::Gap(_) => entry.decision().is_some(),
        Raiser::Check(_) | Raiser::Template => false,
    }
}

fn is_cited(item: &Item, entry: &Entry) -> bool {
    let (ItemKind::File(file), Some(finding)) = (&item.kind, entry.finding()) else { return false };
    finding.receipts().iter().any(|it| matches!(it, Receipt::Quote(it) if it.source == file.path))
}

fn subject_of_gap(item: &Item) -> Subject {
    let (doubt, claim) = match &item.kind {
        ItemKind::Part { title, .. } => {
            let part = format!("part {} of the plan, \"{title}\",", item.id);
            (format!("Does {part} fit the code?"), format!("The {part} fits the code."))
        }
        ItemKind::File(file) => (
            format!("Can `{}` stay as it is? It is related: {}.", file.path, file.why),
            format!("`{}` needs no change.", file.path),
        ),
    };
    let mut subject = Subject::new(Operator::Assumption, Kind::Code, &doubt, &claim);
    subject.impact = Some(Impact::Medium);
    subject.place = Place { item: Some(item.id), ..Place::at(item.span()) };
    subject
}
