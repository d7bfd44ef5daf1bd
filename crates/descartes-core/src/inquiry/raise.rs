//! Raise: one pass over the plan, or the decision that no more are due.

use super::wave::{self, Exchange, Purpose, Wave};
use super::{Halt, Inquiry};
use crate::evidence::Reference;
use crate::ledger::{Entry, MendStage, Raiser, State, Subject};
use crate::proposal::RaiseReply;
use crate::task::{Body, CheckSummary, Decoded, Listed, Missing, Raise, Unsure};
use crate::{Audience, Impact, Kind, Operator, panel, text};

/// From this pass on, only high impact counts.
const STRICT_PASS: u32 = 3;
const MOST_MISSING: usize = 20;
const MOST_UNSURE: usize = 12;
const MOST_REMINDERS: usize = 64;
const REFERENCE_CHARS: usize = 160;

impl Inquiry {
    pub(super) fn ask_raise(&mut self) -> Option<Wave> {
        self.halt = self.reason_to_halt();
        match self.halt {
            None => {
                self.doubted = self.version();
                let body = Body::Raise(self.raise_body());
                return Some(Wave::new(Purpose::Raise, self.tasks_for_all(body)));
            }
            Some(Halt::NoModel) => {}
            Some(_) => {
                for id in self.ledger.ids_where(|entry| entry.mend.stage == MendStage::Owed) {
                    self.give_up_mend(id, "the run stopped first".into());
                }
            }
        }
        None
    }

    fn reason_to_halt(&self) -> Option<Halt> {
        if self.brief.audience == Audience::Nobody {
            return Some(Halt::NoModel);
        }
        let passed = self.passed?;
        let now = self.version();
        let at_ceiling = self.passes >= self.brief.max_passes;
        if now.decisions > passed.decisions && !at_ceiling {
            None
        } else if self.ledger.iter().any(|entry| matches!(entry.state, State::Unexamined)) {
            Some(Halt::Budget)
        } else if self.ledger.last_fruitful_pass() < self.passes && now.revision == passed.revision
        {
            Some(Halt::Converged)
        } else {
            at_ceiling.then_some(Halt::Ceiling)
        }
    }

    fn raise_body(&self) -> Raise {
        let pass = self.passes + 1;
        let is_for_agent = self.brief.is_for_agent();
        let is_news =
            |entry: &Entry| matches!(entry.raiser, Raiser::Check(_)) && entry.pass == pass;
        let (raised, raised_left_out) = self.reminders(|entry| {
            let is_decision = matches!(entry.state, State::Answered(_));
            (is_decision || !matches!(entry.raiser, Raiser::Floor)) && !is_news(entry)
        });
        // An agent wrote the resolutions, so it needs only the statuses that they came to.
        let listed = |entry: &&Entry| match entry.state {
            State::Settled(_) if is_for_agent => Listed::reminder(entry),
            _ => Listed::knowledge(entry),
        };

        let missing: Vec<Missing> = (self.ledger.iter().filter(|entry| is_news(entry)))
            .filter_map(|entry| match &entry.raiser {
                Raiser::Check(reference) => {
                    Some(Missing { id: entry.id, name: describe(reference) })
                }
                Raiser::Model | Raiser::Floor => None,
            })
            .collect();
        let mut unsure: Vec<&Reference> = self.unsure.iter().filter(|_| pass == 1).collect();
        // A near miss is the likeliest to be a real error.
        unsure.sort_by_key(|reference| reference.suggestion.is_none());
        let check = CheckSummary {
            left_out: missing.len().saturating_sub(MOST_MISSING)
                + unsure.len().saturating_sub(MOST_UNSURE),
            missing: missing.into_iter().take(MOST_MISSING).collect(),
            unsure: unsure.into_iter().take(MOST_UNSURE).map(describe).collect(),
        };
        Raise {
            plan: self.plan_to_show(),
            pass,
            check,
            decided: if pass == 1 || !is_for_agent { self.precedents() } else { Vec::new() },
            raised: raised.iter().map(listed).collect(),
            raised_left_out,
            edits_applied: self.edits.len(),
        }
    }

    /// The latest doubts that got past pruning, and how many earlier ones are left out.
    pub(super) fn reminders(&self, wanted: impl Fn(&Entry) -> bool) -> (Vec<&Entry>, usize) {
        let got_past = |entry: &&Entry| {
            entry.status().is_some() || matches!(entry.state, State::Deferred | State::Unexamined)
        };
        let mut entries: Vec<&Entry> =
            self.ledger.iter().filter(got_past).filter(|it| wanted(it)).collect();
        let left_out = entries.len().saturating_sub(MOST_REMINDERS);
        (entries.split_off(left_out), left_out)
    }

    pub(super) fn apply_raise(&mut self, exchanges: Vec<Exchange>) {
        let (mut replies, mut failures) = (Vec::new(), Vec::new());
        for (task, reply) in wave::tasks(exchanges) {
            match reply {
                Ok(Decoded::Raise(reply)) => replies.push(reply),
                Ok(_) => {}
                Err(failure) => failures.push((task.seat, failure)),
            }
        }
        let has_quorum = panel::is_majority(replies.len(), &self.brief);
        if !has_quorum {
            let causes = failures.iter().map(|(seat, failure)| (*seat, failure));
            let causes = panel::name_failures(causes, &self.brief);
            self.halt = Some(Halt::Failed(format!("The plan could not be doubted: {causes}")));
        }
        // A minority makes no pass, and its silence is no approval. Its doubts are still kept.
        let pass = self.passes + 1;
        if has_quorum {
            (self.passes, self.passed) = (pass, Some(self.doubted));
        }
        if has_quorum || replies.iter().any(|reply| !reply.doubts.is_empty()) {
            self.lift_floor();
        }
        for reply in replies {
            self.take_raise(reply, pass);
        }
        if has_quorum && pass == 1 {
            self.raise_decided(pass);
        }
    }

    fn lift_floor(&mut self) {
        self.has_heard_model = true;
        for id in self
            .ledger
            .ids_where(|entry| matches!(entry.raiser, Raiser::Floor) && entry.waits_for_user())
        {
            self.ledger.prune(id, "A template question, replaced by a model's doubts.");
        }
    }

    fn take_raise(&mut self, reply: RaiseReply, pass: u32) {
        let mut ids = self.ledger.record(reply.doubts, None, pass, &self.plan);
        ids.retain(|&id| {
            let is_minor =
                self.ledger[id].subject.impact.is_some_and(|impact| impact < Impact::High);
            let is_too_late = is_minor && pass >= STRICT_PASS;
            if is_too_late {
                self.ledger
                    .prune(id, format!("From pass {STRICT_PASS} on, only high impact counts."));
            }
            !is_too_late
        });
        self.ledger.without_repeats(ids);
        for dropped in reply.dropped {
            let subject =
                Subject::new(Operator::Assumption, Kind::Code, dropped.doubt, String::new());
            self.ledger.add(
                Raiser::Model,
                subject,
                pass,
                State::Pruned(super::prune::reason(dropped.why)),
            );
        }
        self.keep_early_edits(reply.edits);
    }
}

fn describe(reference: &Reference) -> Unsure {
    let short = |text: &str| text::clip(text, REFERENCE_CHARS).into_owned();
    Unsure {
        reference: short(&reference.reference),
        line: reference.line,
        why: short(&reference.why),
        suggestion: reference.suggestion.as_deref().map(short),
    }
}
