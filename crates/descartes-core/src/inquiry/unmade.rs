//! An edit that no receipt bears out is not made. It is offered to the user, or else warned of.

use std::collections::BTreeSet;

use super::Inquiry;
use crate::ledger::State;
use crate::proposal::{Edit, Unverified};
use crate::text::squeeze;
use crate::{DoubtId, text};

const SHOWN_CHARS: usize = 60;

const OPTION_BYTES: usize = 3000;
const LEAVE_IT: &str = "Leave the plan as it is";

/// An edit that a warning is about.
#[derive(Clone, Debug)]
pub(super) struct Unmade {
    find: String,
    replace: String,
    /// Whether the plan had the words to change.
    had_target: bool,
    warning: String,
}

impl Inquiry {
    /// An edit with no verified reason becomes its question's advice, if it has a question.
    pub(super) fn offer(&mut self, edit: Edit, named: &BTreeSet<DoubtId>) {
        let is_open = |id: &&DoubtId| matches!(self.ledger[**id].state, State::Open(_));
        let Some(&id) = named.iter().find(is_open) else {
            let why = "`because` names no refuted or answered doubt";
            let warning = format!("The edit of {} was not applied: {why}.", shown(&edit));
            return self.warn_of_unmade(&edit, warning);
        };
        let kept = self.ledger[id].trail.unverified.clone();
        let (old_option, mut edits) = kept.map(|it| (it.option, it.edits)).unwrap_or_default();
        let edit = Edit { because: Vec::new(), ..edit };
        if !edits.contains(&edit) {
            edits.push(edit.clone());
        }
        let option = describe(&edits);
        if option.len() > OPTION_BYTES {
            let warning =
                format!("The correction of doubt {id} is unverified, and too long to offer.");
            return self.warn_of_unmade(&edit, warning);
        }
        let subject = self.ledger.subject_mut(id);
        match subject.options.iter().position(|it| *it == old_option) {
            Some(at) => subject.options[at].clone_from(&option),
            None if subject.options.is_empty() => {
                subject.options = vec![option.clone(), LEAVE_IT.into()]
            }
            // At the end, so that the letters that the user has seen keep their meaning.
            None => subject.options.push(option.clone()),
        }
        subject.recommend = Some(option.clone());
        self.ledger.trail_mut(id).unverified = Some(Unverified { option, edits });
    }

    fn warn_of_unmade(&mut self, edit: &Edit, warning: String) {
        self.warn(warning.clone());
        if self.warnings.contains(&warning) {
            let (find, replace) = (squeeze(&edit.find), squeeze(&edit.replace));
            let had_target = !find.is_empty() && self.plan.find_first(&edit.find).is_some();
            self.edits.unmade.push(Unmade { find, replace, had_target, warning });
        }
    }

    /// Takes back the warnings about edits that were made after all, or whose words another changed.
    pub(super) fn withdraw_edit_warnings(&mut self) {
        if self.edits.unmade.is_empty() {
            return;
        }
        let body = squeeze(self.plan.body());
        let applied = self.edits.applied.iter();
        let made: Vec<_> =
            applied.map(|(it, _)| (squeeze(&it.find), squeeze(&it.replace))).collect();
        let is_moot = |edit: &mut Unmade| {
            let is_it = |(old, new): &(String, String)| {
                // An edit may be recorded with the text around it.
                old.contains(&edit.find)
                    && new.contains(&edit.replace)
                    && (edit.replace.contains(&edit.find) || !new.contains(&edit.find))
            };
            (edit.had_target && !body.contains(&edit.find)) || made.iter().any(is_it)
        };
        let moot: Vec<_> = self.edits.unmade.extract_if(.., is_moot).collect();
        let is_among =
            |edits: &[Unmade], warning: &str| edits.iter().any(|it| it.warning == warning);
        self.warnings.retain(|it| !is_among(&moot, it) || is_among(&self.edits.unmade, it));
    }
}

/// The user must see all that they accept, so every edit is spelt out.
fn describe(edits: &[Edit]) -> String {
    let step = |edit: &Edit| match (text::one_line(&edit.find), text::one_line(&edit.replace)) {
        (find, replace) if find.is_empty() => format!("add \"{replace}\""),
        (find, replace) if edit.all => format!("change every \"{find}\" to \"{replace}\""),
        (find, replace) => format!("change \"{find}\" to \"{replace}\""),
    };
    format!("Correct the plan: {}", edits.iter().map(step).collect::<Vec<_>>().join("; "))
}

pub(super) fn shown(edit: &Edit) -> String {
    let text = if edit.find.is_empty() { &edit.replace } else { &edit.find };
    format!("\"{}\"", text::one_line(&text::clip(text, SHOWN_CHARS)))
}
