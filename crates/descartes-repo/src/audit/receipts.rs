//! Whether a receipt that no longer holds was meant to change.

use descartes_core::{QuoteReceipt, Receipt, SearchReceipt};
use descartes_plan::references::{Name, Reliance, Work};
use rustc_hash::FxHashSet;

use super::changed::Changed;
use super::paths::covers;
use super::{Auditor, LapseCause};

impl Auditor<'_> {
    pub(super) fn cause(&self, receipt: &Receipt, planned: &FxHashSet<String>) -> LapseCause {
        match receipt {
            Receipt::Quote(quote) => self.cause_of_quote(quote, planned),
            Receipt::Search(search) => self.cause_of_count(search, planned),
            _ => LapseCause::Outside,
        }
    }

    fn cause_of_quote(&self, receipt: &QuoteReceipt, planned: &FxHashSet<String>) -> LapseCause {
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
        let line = changed.clone().map_or("", |place| &file.before.text[place]);
        let mut words = line.split(|c: char| !c.is_alphanumeric() && c != '_');
        let has_planned_name = words.any(|word| self.plans_change_of(word) == Some(true));
        let defined = changed.map(|place| file.before.defined_around(place)).unwrap_or_default();
        // The innermost name that the plan speaks of decides, and else what it says of the whole file.
        let by_name = defined.iter().rev().find_map(|word| self.plans_change_of(word));
        let is_meant = match by_name {
            _ if file.old_path != file.new_path => planned.contains(file.path()),
            Some(is_meant) => is_meant,
            None => {
                planned.contains(file.path())
                    && (defined.is_empty() || has_planned_name || self.leaves_change_open(file))
            }
        };
        if is_meant { LapseCause::Planned } else { LapseCause::Unplanned }
    }

    /// Whether some step changes the file without naming what in it.
    fn leaves_change_open(&self, file: &Changed) -> bool {
        self.plan.steps.iter().any(|step| {
            let ordered = step.names.iter().filter(|it| it.order.is_some());
            let mut names = ordered.map(|it| &self.plan.claims[it.claim].name);
            names.clone().all(|name| matches!(name, Name::Path(_)))
                && names.any(|name| matches!(name, Name::Path(path) if covers(path, file.path())))
        })
    }

    fn cause_of_count(&self, receipt: &SearchReceipt, planned: &FxHashSet<String>) -> LapseCause {
        let has_it = |text: &str| text.contains(&receipt.search);
        let is_planned = |file: &Changed| planned.contains(file.path());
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
            step.names.iter().filter(|it| is_it(it.claim)).map(|it| {
                // "Add `a`, and leave `b` unchanged".
                let is_kept = self.plan.claims[it.claim].reliance == Reliance::Asserts;
                it.order.is_some() || (step.work == Work::Change && !is_kept)
            })
        });
        mentions.max()
    }
}
