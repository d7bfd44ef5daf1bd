//! The edits that a run has made, and those that wait.

use std::cell::LazyCell;

use super::unmade::Unmade;
use crate::plan::{Plan, Span};
use crate::proposal::Edit;
use crate::text::squeeze;
use crate::{AppliedEdit, DoubtId};

/// A proposed edit whose `because` has been resolved to doubts.
#[derive(Clone, Debug)]
pub(super) struct Change {
    pub(super) edit: Edit,
    pub(super) because: Vec<DoubtId>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Edits {
    /// Those that came with doubts, answers or memos, and wait for the verdicts.
    pub(super) early: Vec<Change>,
    /// Each with the place of its new text.
    pub(super) applied: Vec<(AppliedEdit, Option<Span>)>,
    pub(super) unmade: Vec<Unmade>,
}

impl Edits {
    pub(super) fn propose(&mut self, edits: impl IntoIterator<Item = Edit>, because: DoubtId) {
        for edit in edits {
            match self.early.iter_mut().find(|change| change.edit == edit) {
                Some(change) => change.because.push(because),
                None => self.early.push(Change { edit, because: vec![because] }),
            }
        }
    }

    pub(super) fn is_proposed_for(&self, id: DoubtId) -> bool {
        self.early.iter().any(|change| change.because.contains(&id))
    }

    /// The edits that were made for a doubt, each with its place among all.
    pub(super) fn made_for(&self, id: DoubtId) -> impl Iterator<Item = (usize, &AppliedEdit)> {
        let all = self.applied.iter().map(|(edit, _)| edit).enumerate();
        all.filter(move |(_, edit)| edit.because.contains(&id))
    }

    pub(super) fn was_made_for(&self, id: DoubtId) -> bool {
        self.made_for(id).next().is_some()
    }

    /// Whether an edit was made for this doubt before, and has nothing left to do.
    pub(super) fn is_in_effect(&self, edit: &Edit, id: DoubtId, plan: &Plan) -> bool {
        let (find, replace) = (squeeze(&edit.find), squeeze(&edit.replace));
        let mut made =
            self.made_for(id).map(|(_, made)| (squeeze(&made.find), squeeze(&made.replace)));
        let body = LazyCell::new(|| squeeze(plan.body()));
        if edit.all && !find.is_empty() {
            // Each place is recorded with the text around it, and may hold `find` still.
            let places =
                made.filter(|(old, new)| old.contains(&find) && new.contains(&replace)).count();
            return places > 0
                && body.matches(&find).count() <= places * replace.matches(&find).count();
        }
        made.any(|(old, new)| old == find && new == replace)
            && (body.contains(&replace) || !body.contains(&find))
    }

    /// Whether `repeat` brings edits, and each of them was made for `earlier` before.
    pub(super) fn only_repeats(&self, repeat: DoubtId, earlier: DoubtId, plan: &Plan) -> bool {
        let names_it = |it: &&Change| it.because.contains(&repeat) || it.because.contains(&earlier);
        let mut brought = self.early.iter().filter(names_it).peekable();
        brought.peek().is_some()
            && brought.all(|change| self.is_in_effect(&change.edit, earlier, plan))
    }
}
