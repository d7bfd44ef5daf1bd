//! What can happen to a doubt or its correction, and the one function that changes them.

use super::{Correction, Entry, Exhibits, Ledger, Open, State, TRIES, Weight};
use crate::panel::Ballot;
use crate::proposal::Answer;
use crate::verify::Finding;
use crate::{Decision, DoubtId, Impact, Kind, Side, Status};

pub(crate) enum Event {
    /// It must wait for its parent's verdict.
    Held,
    /// It need wait no longer, though its parent has none.
    Freed,
    /// It is not worth examining, for this reason. A disputed doubt is examined all the same.
    Dropped(String),
    /// Another doubt examines its claim.
    Merged(String),
    /// It repeats a claim, with a verdict that the verifier must hear.
    Repeated {
        earlier: DoubtId,
        answer: Answer,
    },
    OverBudget,
    /// Evidence is to be sought, for the first time or again.
    Queued,
    Gathered(Exhibits),
    Judged {
        ballots: Vec<Ballot>,
        is_early: bool,
    },
    Verified(Finding),
    /// A name that the check missed is defined after all.
    Overturned(Finding),
    /// The evidence did not settle it.
    Unsettled {
        is_for_user: bool,
    },
    Split(Vec<Side>),
    Failed(String),
    Decided(Decision),

    /// The plan was edited for it, or shown to need no edit.
    Corrected,
    /// A try at correcting did not do, for this reason.
    FellShort(String),
    /// There will be no more tries, for this reason.
    Abandoned(String),
    /// A later reader has read the correction.
    Read,
    /// The correction is owed anew, for this reason.
    Reopened(String),
}

impl Ledger {
    /// Changes a doubt. An event that does not fit its state, such as a verdict that arrives
    /// after the user has decided, changes nothing.
    pub(crate) fn apply(&mut self, id: DoubtId, event: Event) {
        let mut events = vec![(id, event)];
        while let Some((id, event)) = events.pop() {
            let Some(state) = self[id].after(event) else { continue };
            let has_no_verdict = matches!(
                state,
                State::Open(_)
                    | State::Decided { .. }
                    | State::Pruned(_)
                    | State::Deferred
                    | State::Unexamined
            );
            // A weighty follow-up must not vanish behind a parent that blocks nothing.
            let blocks_nothing = matches!(state, State::Pruned(_) | State::Deferred);
            self.entry_mut(id).state = state;
            if has_no_verdict {
                for child in self.held_by(id) {
                    let stands_alone =
                        blocks_nothing && self[child].subject.impact() == Impact::High;
                    let event = if stands_alone { Event::Freed } else { Event::orphaned_by(id) };
                    events.push((child, event));
                }
            }
        }
    }
}

impl Event {
    /// What befalls a follow-up whose parent will have no verdict.
    pub(super) fn orphaned_by(parent: DoubtId) -> Self {
        Self::Dropped(format!("It follows up doubt {parent}, which evidence did not settle."))
    }
}

impl Entry {
    /// The state that an event leads to.
    fn after(&self, event: Event) -> Option<State> {
        Some(match (&self.state, event) {
            (_, Event::Decided(decision)) => {
                let correction =
                    if decision.accepts_risk { Correction::Closed } else { Correction::OWED };
                State::Decided { decision, refutation: self.refutation().cloned(), correction }
            }
            (State::Refuted(..) | State::Unexamined, Event::Overturned(finding))
                if self.is_from_check() =>
            {
                State::Confirmed(finding)
            }
            // Any other refutation is never talked away: it is corrected, or the user decides.
            (State::Refuted(finding, correction), event) => {
                State::Refuted(finding.clone(), correction.after(event)?)
            }
            (State::Decided { decision, refutation, .. }, event) => State::Decided {
                correction: self.correction()?.after(event)?,
                decision: decision.clone(),
                refutation: refutation.clone(),
            },
            (_, Event::Verified(finding)) if finding.status() == Status::Refuted => {
                State::Refuted(finding, Correction::OWED)
            }
            (_, Event::Verified(finding)) => State::Confirmed(finding),
            (State::Confirmed(_) | State::Pruned(_), _) => return None,

            (_, Event::Held) => State::Held,
            (State::Held, Event::Freed) => State::Unpruned,
            (State::Held, Event::Dropped(_)) if self.trail.is_disputed => State::Unpruned,
            (_, Event::Dropped(_)) if self.trail.is_disputed => return None,
            (_, Event::Dropped(why) | Event::Merged(why)) => State::Pruned(why),
            (_, Event::Repeated { earlier, answer }) => State::Challenging { earlier, answer },
            (_, Event::OverBudget) => State::Unexamined,
            (_, Event::Queued) => State::Gathering,
            (State::Gathering, Event::Gathered(exhibits)) => State::Judging(exhibits),
            (_, Event::Judged { ballots, is_early }) => State::Proposed { ballots, is_early },
            (_, Event::Unsettled { is_for_user }) => self.unsettled(is_for_user),
            (_, Event::Split(sides)) => State::Open(Open::Split(sides)),
            (_, Event::Failed(why)) => State::Open(Open::Failed(why)),
            _ => return None,
        })
    }

    /// Where a doubt that evidence did not settle ends, as its kind demands.
    fn unsettled(&self, is_for_user: bool) -> State {
        let said = |otherwise: &str| match self.trail.last_word.as_str() {
            "" => otherwise.to_owned(),
            said => said.to_owned(),
        };
        let for_user = |otherwise| State::Open(Open::ForUser(said(otherwise)));
        let is_weighty = self.subject.impact() == Impact::High;
        let had_nowhere_to_look = self.trail.searched.is_empty();
        match self.subject.kind {
            Kind::Plan | Kind::Test if self.trail.is_disputed => {
                for_user("A reader called it false, but no receipt shows that.")
            }
            _ if self.weight == Weight::Minor && !self.trail.is_disputed => {
                State::Pruned("It came late, is of little impact, and nothing refutes it.".into())
            }
            Kind::User => for_user("Only the user can decide this."),
            Kind::Code => for_user("Nothing in the repository or the context settles it."),
            Kind::World if is_for_user || had_nowhere_to_look => {
                for_user("No installed dependency or web search covers it.")
            }
            Kind::World => {
                State::Open(Open::Weak(said("The evidence found is too weak to settle it.")))
            }
            Kind::Plan if is_for_user => for_user("Only the user can say what the plan means."),
            Kind::Plan => State::Pruned("No quote shows the plan contradicting itself.".into()),
            Kind::Test if is_weighty => {
                for_user("Only running the new code can show it, and much depends on it.")
            }
            Kind::Test => State::Deferred,
        }
    }
}

impl Correction {
    fn after(&self, event: Event) -> Option<Self> {
        let tries = match self {
            Self::Owed { tries, .. } => tries + 1,
            Self::Unread { tries } => *tries,
            Self::Closed => 1,
            Self::Abandoned(_) => TRIES,
        };
        Some(match event {
            Event::Corrected => Self::Unread { tries },
            Event::FellShort(fault) if tries < TRIES => Self::Owed { tries, fault: Some(fault) },
            Event::FellShort(why) | Event::Abandoned(why) => Self::Abandoned(why),
            Event::Read if matches!(self, Self::Unread { .. }) => Self::Closed,
            Event::Reopened(fault) => Self::Owed { tries: 0, fault: Some(fault) },
            _ => return None,
        })
    }
}
