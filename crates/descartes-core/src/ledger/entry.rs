//! One doubt, and the states that it passes through.

use serde::{Deserialize, Serialize};

use super::Subject;
use crate::digest::Digest;
use crate::evidence::Passage;
use crate::panel::Ballot;
use crate::proposal::{Answer, Unverified};
use crate::verify::Finding;
use crate::{Decision, DoubtId, ItemId, Kind, Side, Status};

/// A doubt is judged once and, with the reason, once more. The same goes for correcting.
pub(crate) const TRIES: u8 = 2;
/// How a report opens the resolution of a refutation that went to the user.
pub(crate) const STILL_RELIED_ON: &str = "Refuted, but the plan still relies on it";

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub(crate) id: DoubtId,
    pub(crate) pass: u32,
    pub(crate) depth: u32,
    pub(crate) parent: Option<DoubtId>,
    pub(crate) children: Vec<DoubtId>,
    pub(crate) raiser: Raiser,
    pub(crate) weight: Weight,
    pub(crate) subject: Subject,
    pub(crate) state: State,
    pub(crate) trail: Trail,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Raiser {
    Model,
    /// The reference check, of this missing name.
    Check(String),
    #[serde(rename = "floor")]
    Template,
    /// A strict run, of what nobody accounted for.
    Gap(ItemId),
}

/// What examining a doubt costs the run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Weight {
    /// It uses the budget, and earns another pass.
    Full,
    /// It uses the budget, and earns a pass unless it is confirmed.
    UnlessConfirmed,
    /// It arrived confirmed, and costs nothing if that holds.
    Free,
    /// It is late and of little impact: it earns no pass, and matters only if it is refuted.
    Minor,
    /// An earlier run raised it, so it is nothing new.
    Carried,
}

#[derive(Clone, Debug)]
pub(crate) enum State {
    /// A follow-up, waiting for its parent's verdict.
    Held,
    /// Waiting for the prune request.
    Unpruned,
    /// Waiting for evidence.
    Gathering,
    /// Waiting for the judge.
    Judging(Exhibits),
    /// Waiting for the verifier, with one ballot for each seat.
    Proposed {
        ballots: Vec<Ballot>,
        is_early: bool,
    },
    /// Repeats an earlier claim, with citations that may change its verdict.
    Challenging {
        earlier: DoubtId,
        answer: Answer,
    },
    Confirmed(Finding),
    Refuted(Finding, Correction),
    Decided {
        decision: Decision,
        /// The finding that sent the doubt to the user, if one did.
        refutation: Option<Finding>,
        correction: Correction,
    },
    Open(Open),
    Pruned(String),
    Deferred,
    Unexamined,
}

/// How far the plan has come in following a refutation or a decision.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Correction {
    Owed {
        tries: u8,
        /// Why the last try did not do.
        fault: Option<String>,
    },
    /// Made, but read by nobody except its author.
    Unread { tries: u8 },
    /// A later reader found no fault in it, or the user accepted the risk.
    Closed,
    /// Given up, for this reason. It blocks.
    Abandoned(String),
}

#[derive(Clone, Debug)]
pub(crate) enum Open {
    ForUser(String),
    Split(Vec<Side>),
    Weak(String),
    /// A request failed, so trying again could settle it.
    Failed(String),
}

/// The evidence gathered for one doubt.
#[derive(Clone, Debug, Default)]
pub(crate) struct Exhibits {
    pub(crate) passages: Vec<Passage>,
    /// The results of literal searches, in words.
    pub(crate) counts: Vec<String>,
}

/// What examining a doubt has turned up so far.
#[derive(Clone, Debug, Default)]
pub(crate) struct Trail {
    /// An answer that arrived with the doubt.
    pub(crate) early: Option<Answer>,
    /// Some reader called the claim false. Such a doubt is settled or asked, and never set aside.
    pub(crate) is_disputed: bool,
    pub(crate) was_admitted: bool,
    pub(crate) terms: Vec<String>,
    pub(crate) searched: Vec<String>,
    pub(crate) leads: Vec<String>,
    pub(crate) tries: u8,
    /// Why the last answer did not stand, if the judge can put it right.
    pub(crate) feedback: Option<String>,
    /// What the last answer said.
    pub(crate) last_word: String,
    /// The evidence that the judge was first shown.
    pub(crate) first_exhibits: Option<Digest>,
    /// Whether memory stood in for the judge.
    pub(crate) is_recalled: bool,
    /// Whether memory stood in for the user.
    pub(crate) is_decision_recalled: bool,
    /// Whether an edit for it has reached the text that it is about.
    pub(crate) is_reached: bool,
    /// The sentence that its first edit did away with, and how often the plan had it until then.
    pub(crate) replaced: Option<(String, usize)>,
    /// The words of the plan that a reviser said need no edit.
    pub(crate) already: Option<String>,
    /// How often later readers have said that the plan still relies on the claim. One who refutes
    /// it anew counts for all [`TRIES`], after which only an edit will do.
    pub(crate) reopenings: u8,
    pub(crate) unverified: Option<Unverified>,
}

impl Correction {
    pub(crate) const OWED: Self = Self::Owed { tries: 0, fault: None };
}

impl Entry {
    /// The status in the log, or `None` for a doubt that is listed elsewhere.
    pub(crate) fn status(&self) -> Option<Status> {
        Some(match &self.state {
            State::Confirmed(_) => Status::Confirmed,
            State::Refuted(_, Correction::Abandoned(_))
            | State::Open(Open::ForUser(_) | Open::Split(_)) => Status::NeedsHuman,
            State::Refuted(..) => Status::Refuted,
            State::Open(Open::Weak(_) | Open::Failed(_))
            | State::Gathering
            | State::Judging(_)
            | State::Proposed { .. } => Status::Unknown,
            State::Decided { .. } => Status::Answered,
            State::Held
            | State::Unpruned
            | State::Challenging { .. }
            | State::Pruned(_)
            | State::Deferred
            | State::Unexamined => return None,
        })
    }

    /// Whether the doubt is open and the run can do no more about it.
    pub(crate) fn waits_for_user(&self) -> bool {
        matches!(self.state, State::Open(_) | State::Refuted(_, Correction::Abandoned(_)))
    }

    /// Whether it belongs in the knowledge base. What a plan said of itself is no lasting fact.
    pub(crate) fn is_knowledge(&self) -> bool {
        self.decision().is_some() || (self.finding().is_some() && self.subject.kind != Kind::Plan)
    }

    /// What the evidence showed, even if the user has since answered.
    pub(crate) fn finding(&self) -> Option<&Finding> {
        match &self.state {
            State::Confirmed(finding) => Some(finding),
            _ => self.refutation(),
        }
    }

    pub(crate) fn refutation(&self) -> Option<&Finding> {
        match &self.state {
            State::Refuted(finding, _) => Some(finding),
            State::Decided { refutation, .. } => refutation.as_ref(),
            _ => None,
        }
    }

    pub(crate) fn decision(&self) -> Option<&Decision> {
        match &self.state {
            State::Decided { decision, .. } => Some(decision),
            _ => None,
        }
    }

    /// `Some` exactly when an edit may name this doubt as its reason.
    pub(crate) fn correction(&self) -> Option<&Correction> {
        match &self.state {
            State::Decided { decision, .. } if decision.accepts_risk => None,
            State::Refuted(_, correction) | State::Decided { correction, .. } => Some(correction),
            _ => None,
        }
    }

    /// Whether it got past pruning and was not deferred, even if the run never reached it.
    pub(crate) fn is_to_be_examined(&self) -> bool {
        self.status().is_some() || matches!(self.state, State::Unexamined)
    }

    pub(crate) fn got_past_pruning(&self) -> bool {
        self.is_to_be_examined() || matches!(self.state, State::Deferred)
    }

    /// Whether the reference check raised it.
    pub(crate) fn is_from_check(&self) -> bool {
        matches!(self.raiser, Raiser::Check(_))
    }

    /// Whether the check raised it, and the user has not answered.
    pub(crate) fn is_missing_name(&self) -> bool {
        self.is_from_check() && self.decision().is_none()
    }

    /// A gap in the account is unexamined too, but not for want of budget.
    pub(crate) fn is_over_budget(&self) -> bool {
        matches!(self.state, State::Unexamined) && !matches!(self.raiser, Raiser::Gap(_))
    }

    pub(crate) fn owes_correction(&self) -> bool {
        matches!(self.correction(), Some(Correction::Owed { .. }))
    }

    pub(crate) fn is_unread(&self) -> bool {
        matches!(self.correction(), Some(Correction::Unread { .. }))
    }

    /// Why the plan does not follow what the user decided, if trying was given up.
    pub(crate) fn unfollowed(&self) -> Option<&str> {
        match &self.state {
            State::Decided { correction: Correction::Abandoned(why), .. } => Some(why),
            _ => None,
        }
    }

    /// Whether the pass that raised it found something new.
    pub(crate) fn earns_pass(&self) -> bool {
        let came_to_nothing = matches!(self.state, State::Confirmed(_) | State::Pruned(_));
        self.trail.was_admitted
            && match self.weight {
                Weight::Full => true,
                Weight::UnlessConfirmed | Weight::Free => !came_to_nothing,
                Weight::Minor | Weight::Carried => false,
            }
    }

    /// The answer, or why there is none.
    pub(crate) fn resolution(&self) -> String {
        match &self.state {
            State::Refuted(finding, Correction::Abandoned(why)) => {
                format!("{STILL_RELIED_ON} ({why}). {}", finding.resolution())
            }
            State::Confirmed(finding) | State::Refuted(finding, _) => {
                finding.resolution().to_owned()
            }
            State::Open(Open::ForUser(why) | Open::Weak(why) | Open::Failed(why))
            | State::Pruned(why) => why.clone(),
            State::Open(Open::Split(sides)) => {
                let view = |side: &Side| {
                    let place =
                        side.receipts.first().map_or("no receipt".into(), |it| it.location());
                    format!("{} says {} ({place}): {}", side.member, side.said, side.resolution)
                };
                format!("The panel split. {}", sides.iter().map(view).collect::<Vec<_>>().join(" "))
            }
            State::Decided { decision, .. } => decision.answer.clone(),
            State::Deferred => "Only running the new code can show it.".into(),
            State::Unexamined if matches!(self.raiser, Raiser::Gap(_)) => {
                "No reader accounted for it.".into()
            }
            State::Unexamined => "The doubt budget was spent.".into(),
            _ => "Not judged yet.".into(),
        }
    }
}
