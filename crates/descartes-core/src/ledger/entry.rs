//! One doubt, and the states that it passes through.

use crate::evidence::{Passage, Reference};
use crate::memo::Digest;
use crate::panel::Ballot;
use crate::plan::Anchor;
use crate::proposal::Answer;
use crate::verify::Finding;
use crate::{DoubtId, Impact, Kind, Operator, Side, Status, Via};

/// A doubt is judged once and, with the reason, once more. The same goes for revising.
pub(crate) const TRIES: u8 = 2;

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub(crate) id: DoubtId,
    pub(crate) pass: u32,
    pub(crate) depth: u32,
    pub(crate) parent: Option<DoubtId>,
    pub(crate) children: Vec<DoubtId>,
    pub(crate) raiser: Raiser,
    pub(crate) subject: Subject,
    pub(crate) state: State,
    pub(crate) inquest: Inquest,
    pub(crate) mend: Mend,
}

#[derive(Clone, Debug)]
pub(crate) enum Raiser {
    Model,
    Check(Box<Reference>),
    Floor,
}

/// What a doubt asks. It never changes.
#[derive(Clone, Debug)]
pub(crate) struct Subject {
    pub(crate) operator: Operator,
    pub(crate) kind: Kind,
    pub(crate) doubt: String,
    pub(crate) claim: String,
    /// As stated. A doubt is never dropped for an impact that nobody gave it.
    pub(crate) impact: Option<Impact>,
    pub(crate) anchor: Option<Anchor>,
    pub(crate) why: Option<String>,
    pub(crate) terms: Vec<String>,
    pub(crate) options: Vec<String>,
    pub(crate) recommend: Option<String>,
}

/// What examining a doubt has turned up so far.
#[derive(Clone, Debug, Default)]
pub(crate) struct Inquest {
    /// An answer that arrived with the doubt.
    pub(crate) early: Option<Answer>,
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
    Settled(Finding),
    Open(Open),
    Answered(UserAnswer),
    Pruned(String),
    Deferred,
    Unexamined,
}

/// The evidence gathered for one doubt.
#[derive(Clone, Debug, Default)]
pub(crate) struct Exhibits {
    pub(crate) passages: Vec<Passage>,
    /// The results of literal searches, in words.
    pub(crate) counts: Vec<String>,
}

#[derive(Clone, Debug)]
pub(crate) enum Open {
    ForUser(String),
    Split(Vec<Side>),
    Weak(String),
    /// A request failed, so trying again could settle it.
    Failed(String),
}

#[derive(Clone, Debug)]
pub(crate) struct UserAnswer {
    pub(crate) text: String,
    pub(crate) via: Via,
    pub(crate) accepts_risk: bool,
    /// The finding that sent the doubt to the user, if one did.
    pub(crate) refutation: Option<Finding>,
    pub(crate) is_recalled: bool,
}

/// Whether the plan has been changed to follow a refutation or a user's answer.
#[derive(Clone, Debug, Default)]
pub(crate) struct Mend {
    pub(crate) stage: MendStage,
    pub(crate) tries: u8,
    pub(crate) has_edit: bool,
    /// Why the last edits did not do.
    pub(crate) feedback: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum MendStage {
    #[default]
    NothingOwed,
    Owed,
    /// The refuted claim goes to the user, for this reason.
    GivenUp(String),
}

impl Mend {
    pub(crate) fn owed() -> Self {
        Self { stage: MendStage::Owed, ..Self::default() }
    }
}

impl Subject {
    pub(crate) fn new(operator: Operator, kind: Kind, doubt: String, claim: String) -> Self {
        let (impact, anchor, why, recommend) = (None, None, None, None);
        Self {
            operator,
            kind,
            doubt,
            claim,
            impact,
            anchor,
            why,
            terms: Vec::new(),
            options: Vec::new(),
            recommend,
        }
    }

    pub(crate) fn impact(&self) -> Impact {
        self.impact.unwrap_or(Impact::Medium)
    }

    /// The option that `answer` names by its letter, or else `answer` itself. A letter past the last
    /// option is an error.
    pub(crate) fn spell_out<'a>(&'a self, answer: &'a str) -> Result<&'a str, char> {
        let answer = answer.trim();
        let upper = answer.to_uppercase();
        let letter = upper.trim_start_matches("OPTION").trim_matches([' ', '(', ')', '.']);
        let is_option = self.options.iter().any(|option| option.eq_ignore_ascii_case(answer));
        match *letter.as_bytes() {
            [letter @ b'A'..=b'Z'] if !is_option && !self.options.is_empty() => self
                .options
                .get(usize::from(letter - b'A'))
                .map(String::as_str)
                .ok_or(letter.into()),
            _ => Ok(answer),
        }
    }
}

impl Entry {
    /// The status in the log, or `None` for a doubt that is listed elsewhere.
    pub(crate) fn status(&self) -> Option<Status> {
        Some(match &self.state {
            State::Settled(_) if matches!(self.mend.stage, MendStage::GivenUp(_)) => {
                Status::NeedsHuman
            }
            State::Settled(finding) => finding.status(),
            State::Open(Open::ForUser(_) | Open::Split(_)) => Status::NeedsHuman,
            State::Open(Open::Weak(_) | Open::Failed(_))
            | State::Gathering
            | State::Judging(_)
            | State::Proposed { .. } => Status::Unknown,
            State::Answered(_) => Status::Answered,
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
        matches!(self.state, State::Open(_)) || self.status() == Some(Status::NeedsHuman)
    }

    /// Whether it belongs in the knowledge base. What a plan said of itself is no lasting fact.
    pub(crate) fn is_knowledge(&self) -> bool {
        match self.state {
            State::Settled(_) => self.subject.kind != Kind::Plan,
            State::Answered(_) => true,
            _ => false,
        }
    }

    /// The finding that refutes the claim, even if the user has since answered.
    pub(crate) fn refutation(&self) -> Option<&Finding> {
        match &self.state {
            State::Settled(finding) => Some(finding).filter(|it| it.status() == Status::Refuted),
            State::Answered(answer) => answer.refutation.as_ref(),
            _ => None,
        }
    }

    /// Whether an edit may name this doubt as its reason.
    pub(crate) fn warrants_edit(&self) -> bool {
        self.refutation().is_some() || matches!(self.state, State::Answered(_))
    }

    /// The answer, or why there is none.
    pub(crate) fn resolution(&self) -> String {
        match (&self.state, &self.mend.stage) {
            (State::Settled(finding), MendStage::GivenUp(why)) => {
                format!(
                    "Refuted, but the plan still relies on it ({why}). {}",
                    finding.resolution()
                )
            }
            (State::Settled(finding), _) => finding.resolution().to_owned(),
            (State::Open(Open::ForUser(why) | Open::Weak(why) | Open::Failed(why)), _)
            | (State::Pruned(why), _) => why.clone(),
            (State::Open(Open::Split(sides)), _) => {
                let view = |side: &Side| {
                    let place =
                        side.receipts.first().map_or("no receipt".into(), |it| it.location());
                    format!("{} says {} ({place}): {}", side.member, side.said, side.resolution)
                };
                format!("The panel split. {}", sides.iter().map(view).collect::<Vec<_>>().join(" "))
            }
            (State::Answered(answer), _) => answer.text.clone(),
            (State::Deferred, _) => "Only running the new code can show it.".into(),
            (State::Unexamined, _) => "The doubt budget was spent.".into(),
            _ => "Not judged yet.".into(),
        }
    }
}
