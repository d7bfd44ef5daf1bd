//! Whether a receipt that no longer holds was meant to change.

use descartes_core::{QuoteReceipt, Receipt, SearchReceipt};
use descartes_plan::references::Name;

use super::changed::Changed;
use super::{Auditor, LapseCause};

impl Auditor<'_> {
    pub(super) fn cause(
        &self,
        receipt: &Receipt,
        is_planned: impl Fn(&Changed) -> bool,
    ) -> LapseCause {
        match receipt {
            Receipt::Quote(quote) => self.cause_of_quote(quote, is_planned),
            Receipt::Search(search) => self.cause_of_count(search, is_planned),
            _ => LapseCause::Outside,
        }
    }

    fn cause_of_quote(
        &self,
        receipt: &QuoteReceipt,
        is_planned: impl Fn(&Changed) -> bool,
    ) -> LapseCause {
        let Some(file) = self.changes.at(&receipt.source) else { return LapseCause::Outside };
        // A mask stands for text that the file has in full.
        let lines = receipt.quote.lines().flat_map(|line| line.split(descartes_plan::masks::MASK));
        let mut places =
            lines.map(str::trim).filter(|line| line.contains(char::is_alphanumeric)).map(|line| {
                let place = file.before.text.find(line).map(|at| at..at + line.len());
                (place, file.after.text.contains(line))
            });
        if places.clone().any(|(place, _)| place.is_none()) {
            return LapseCause::Outside;
        }
        let changed = places.find_map(|(place, is_kept)| place.filter(|_| !is_kept));
        let defined = changed.map(|place| file.before.defined_around(place)).unwrap_or_default();
        // The innermost name that the plan speaks of decides: it may keep one thing in a file that it changes.
        let is_changed = defined.iter().rev().find_map(|word| self.plans_change_of(word));
        let is_moved = file.old_path != file.new_path;
        if is_changed.filter(|_| !is_moved).unwrap_or_else(|| is_planned(file)) {
            LapseCause::Planned
        } else {
            LapseCause::Unplanned
        }
    }

    fn cause_of_count(
        &self,
        receipt: &SearchReceipt,
        is_planned: impl Fn(&Changed) -> bool,
    ) -> LapseCause {
        let has_it = |text: &str| text.contains(&receipt.search);
        let alters_count = |file: &&Changed| {
            (file.old_path != file.new_path && file.paths().any(has_it))
                || file.before.own_lines().chain(file.after.own_lines()).any(has_it)
        };
        let mut files = self.changes.files.iter().filter(alters_count).peekable();
        if files.peek().is_none() {
            LapseCause::Outside
        } else if self.planned_words.contains(&receipt.search) || files.all(is_planned) {
            LapseCause::Planned
        } else {
            LapseCause::Unplanned
        }
    }

    /// Whether a step that changes something has the name. `None` if no step has it.
    fn plans_change_of(&self, word: &str) -> Option<bool> {
        let is_it = |claim: usize| matches!(&self.plan.claims[claim].name, Name::Symbol { word: own, .. } if own == word);
        let mentions = self.plan.steps.iter().flat_map(|step| {
            step.names
                .iter()
                .filter(|it| is_it(it.claim))
                .map(|it| it.order.is_some() || step.orders_change)
        });
        mentions.max()
    }
}
