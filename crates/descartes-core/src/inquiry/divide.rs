//! What the readers must account for: the plan's parts, and the files related to it.

use std::collections::BTreeSet;
use std::sync::Arc;

use descartes_plan::{MOST_PARTS, Part};

use super::Inquiry;
use super::wave::{self, Exchange, Wave};
use crate::evidence::{Origin, Presence, Query, Reference, Related};
use crate::ledger::ItemKind;
use crate::{ItemId, text};

const MOST_RELATED: usize = 12;
const TITLE_CHARS: usize = 60;
/// A part made of more sections than this is too large for one account to say much.
const MOST_PIECES: usize = 4;

#[derive(Clone, Debug, Default)]
pub(super) struct Division {
    has_parts: bool,
    pub(super) has_related: bool,
    pub(super) related_left_out: usize,
}

impl Inquiry {
    /// Divides the plan at its first check, which tells what names existing code.
    pub(super) fn divide(&mut self, references: &[Reference]) {
        if self.division.has_parts {
            return;
        }
        let names = |wanted: fn(&Reference) -> bool| -> BTreeSet<&str> {
            let chosen = references.iter().filter(|it| wanted(it));
            chosen.map(|it| descartes_plan::code_name(&it.reference)).collect()
        };
        let existing = names(|it| {
            let is_meant_to_exist =
                matches!(it.status, Presence::Found | Presence::Missing) || it.suggestion.is_some();
            is_meant_to_exist && Origin::of(&it.reference) != Origin::Docs
        });
        let is_no_code = |it: &&Reference| {
            it.status == Presence::Planned || Origin::of(&it.reference) == Origin::Docs
        };
        let new_or_prose: BTreeSet<&str> = references
            .iter()
            .filter(is_no_code)
            .flat_map(|it| it.reference.split(['.', '/', '(', ':']))
            .collect();
        // Where the check knows none of the names, any that the plan does not create may exist.
        let is_existing = |name: &&str| {
            if existing.is_empty() {
                !name.split(['.', '/']).all(|segment| new_or_prose.contains(segment))
            } else {
                existing.contains(name)
            }
        };
        self.add_parts(|_, text| {
            descartes_plan::code_names(text).iter().any(is_existing)
                || descartes_plan::speaks_of_existing_code(text)
        });
    }

    pub(super) fn add_parts(&mut self, owes_account: impl Fn(&Part, &str) -> bool) {
        self.division.has_parts = true;
        let parts = descartes_plan::parts(self.plan.body());
        let pieces: usize = parts.iter().map(|part| part.pieces).sum();
        if pieces > MOST_PIECES * MOST_PARTS {
            self.warn(format!(
                "The plan has {pieces} headings or steps, which were merged into {} parts: split \
                 it, to have each examined.",
                parts.len()
            ));
        }
        for (number, part) in (1..).zip(parts) {
            let owes_account = owes_account(&part, &self.plan.body()[part.range.clone()]);
            let mut title = text::clip(&part.title, TITLE_CHARS).into_owned();
            if part.pieces > 1 {
                title += &format!(" (and {} more)", part.pieces - 1);
            }
            let span = self.plan.span(part.range);
            self.ledger
                .add_item(ItemId::Part(number), ItemKind::Part { span, title, owes_account });
        }
    }

    pub(super) fn ask_related(&mut self) -> Option<Wave> {
        if self.division.has_related || !self.brief.looks_around || !self.brief.has_model() {
            return None;
        }
        let query = Query::Related(Arc::clone(self.plan.body()));
        Some(self.look_up([query], Self::apply_related))
    }

    fn apply_related(&mut self, exchanges: Vec<Exchange>) {
        self.division.has_related = true;
        match wave::reply(exchanges) {
            Ok(Related { files, left_out, .. }) => {
                self.division.related_left_out =
                    left_out + files.len().saturating_sub(MOST_RELATED);
                for (number, file) in (1..=MOST_RELATED).zip(files) {
                    self.ledger.add_item(ItemId::File(number), ItemKind::File(file));
                }
            }
            Err(failure) => self.warn(format!("Related files were not looked for: {failure}")),
        }
    }
}
