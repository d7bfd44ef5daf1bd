//! What readers say besides their doubts: the entries of their accounts, and their lesser notes.

use super::Inquiry;
use crate::ledger::{Item, Statement};
use crate::plan::Span;
use crate::proposal::{AccountEntry, Citation, Remark};
use crate::text::{self, normalise};
use crate::verify::{Fetched, Rejection};
use crate::{Note, Receipt};

const MOST_NOTES: usize = 200;
const REMARK_CHARS: usize = 1000;
/// A reader may try a few times for one item, but each citation can cost a search.
const MOST_ENTRIES: usize = 200;

#[derive(Clone, Debug, Default)]
pub(super) struct Remarks {
    waiting_entries: Vec<AccountEntry>,
    waiting_notes: Vec<Remark>,
    pub(super) notes: Vec<(Note, Option<Span>)>,
}

impl Remarks {
    pub(super) fn receive(&mut self, account: Vec<AccountEntry>, notes: Vec<Remark>) {
        self.waiting_entries.extend(account.into_iter().take(MOST_ENTRIES));
        self.waiting_notes.extend(notes.into_iter().take(MOST_NOTES));
    }

    /// The citations of each remark that waits for the verifier.
    pub(super) fn unverified(&self) -> impl Iterator<Item = &[Citation]> {
        let entries = self.waiting_entries.iter().map(|it| &it.citations[..]);
        entries.chain(self.waiting_notes.iter().map(|it| &it.citations[..]))
    }
}

impl Inquiry {
    pub(super) fn verify_remarks(&mut self, fetched: &Fetched) {
        for AccountEntry { id, why, citations } in std::mem::take(&mut self.remarks.waiting_entries)
        {
            let Some(item) = self.ledger.item(id) else { continue };
            let checked = self.check_entry(item, &why, &citations, fetched);
            let why = text::clip(why.trim(), REMARK_CHARS).into_owned();
            self.ledger.account_for(id, checked.map(|receipts| Statement { why, receipts }));
        }
        for Remark { note, about, citations } in std::mem::take(&mut self.remarks.waiting_notes) {
            let note = text::clip(note.trim(), REMARK_CHARS).into_owned();
            let (gist, notes) = (normalise(&note), &self.remarks.notes);
            if gist.is_empty() || notes.iter().any(|(old, _)| normalise(&old.note) == gist) {
                continue;
            } else if notes.len() == MOST_NOTES {
                self.warn(format!("Only the first {MOST_NOTES} notes were kept."));
                break;
            }
            let (receipts, _) = fetched.check_remark(&note, &citations);
            let span = about.and_then(|about| self.plan.find_first(&about));
            let note = Note { note, pass: self.passes.made.max(1), line: None, receipts };
            self.remarks.notes.push((note, span));
        }
    }

    fn check_entry(
        &self,
        item: &Item,
        why: &str,
        citations: &[Citation],
        fetched: &Fetched,
    ) -> Result<Vec<Receipt>, String> {
        let checked = match item.span() {
            Some(part) => fetched.check_part(self.plan.text(part), citations),
            None if !why.contains(char::is_alphanumeric) => {
                return Err("Not accepted: `why` must say why the file needs no change.".into());
            }
            None => {
                let (receipts, rejections) = fetched.check_remark(why, citations);
                let all_are_false = receipts.is_empty() && !rejections.is_empty();
                if all_are_false { Err(rejections) } else { Ok(receipts) }
            }
        };
        checked.map_err(|rejections| Rejection::feedback(&rejections))
    }

    pub(super) fn notes(&self) -> Vec<Note> {
        let placed = |(note, span): &(Note, Option<Span>)| Note {
            line: span.map(|span| self.plan.line_of(span)),
            ..note.clone()
        };
        self.remarks.notes.iter().map(placed).collect()
    }
}
