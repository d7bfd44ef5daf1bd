//! Makes one reply of a model's replies to the rounds of one task. No doubt is lost in that.

use std::collections::BTreeSet;

use super::{JudgeReply, RaiseReply};
use crate::text::normalise;

impl RaiseReply {
    pub(crate) fn absorb(&mut self, later: Self) {
        let Self { doubts, account, notes, dropped, edits, exists, need: _ } = later;
        let answered = doubts.iter().flatten().filter(|doubt| doubt.answer.is_some());
        let answered: BTreeSet<String> = answered.map(|doubt| normalise(&doubt.claim.0)).collect();
        // The later answer was given with more in sight.
        for doubt in self.doubts.iter_mut().flatten() {
            if let Some(old) =
                doubt.answer.take_if(|_| answered.contains(&normalise(&doubt.claim.0)))
            {
                doubt.follow_ups.extend(old.follow_ups);
            }
        }
        self.doubts.get_or_insert_default().extend(doubts.into_iter().flatten());
        if let Some(account) = account {
            self.account.get_or_insert_default().splice(0..0, account);
        }
        self.notes.extend(notes);
        self.dropped.extend(dropped);
        self.edits.extend(edits);
        self.exists.extend(exists);
    }
}

impl JudgeReply {
    pub(crate) fn absorb(&mut self, later: Self) {
        let Self { answers, edits, need: _ } = later;
        let kept = self.answers.get_or_insert_default();
        for mut answer in answers.into_iter().flatten() {
            match kept.iter_mut().find(|old| old.id == answer.id) {
                Some(old) => {
                    answer.follow_ups.append(&mut old.follow_ups);
                    *old = answer;
                }
                None => kept.push(answer),
            }
        }
        self.edits.extend(edits);
    }
}
