//! A run as its caller sees it. These are plain data: nothing here feeds back into a run.

use serde::{Deserialize, Serialize};

use crate::{Coverage, Decision, DoubtId, Impact, Kind, Note, Operator, Receipt, Status, Via};

/// Why a run stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Stop {
    /// A pass over the current plan left no new doubt.
    Converged,
    /// The last pass allowed was made.
    Ceiling,
    /// There were more doubts than the budget.
    Budget,
    /// The plan could not be drafted, checked, doubted, or revised to follow an answer.
    Failed,
    /// No edit made the plan follow one of the user's answers. Answering again tries again.
    Unrevised,
}

/// The state of a run, at any moment.
///
/// Each doubt raised is in exactly one of `doubt_log`, `pruned`, `deferred` and `unexamined`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    /// Who answered the tasks; `template-fallback` until a model has raised.
    pub engine: String,
    /// How the run went, in plain words.
    pub note: String,
    /// Whether a pass over the current plan left no new doubt.
    pub converged: bool,
    /// Why the run stopped; `None` while it goes on, and when it has no model.
    pub stop: Option<Stop>,
    /// How many passes were made.
    pub passes_used: u32,
    /// The depth of the deepest doubt in the log.
    pub max_depth_reached: u32,
    /// How many doubts in the log are UNKNOWN or NEEDS_HUMAN.
    pub open_doubts: usize,
    /// The open doubts to put to the user now, most important first.
    pub questions: Vec<Question>,
    /// The text of exactly the NEEDS_HUMAN doubts, most important first.
    pub needs_user: Vec<String>,
    /// The plan with its edits, and a marked block for what is open, deferred or decided.
    pub plan: String,
    /// The edits, in the order in which they were applied.
    pub edits: Vec<AppliedEdit>,
    /// The doubts that were examined, by id.
    pub doubt_log: Vec<LogEntry>,
    /// The same entries, each under the doubt whose answer it doubts.
    pub doubt_tree: Vec<DoubtNode>,
    /// What the evidence settled and the user decided.
    pub knowledge_base: Vec<Knowledge>,
    /// Doubts not worth examining.
    pub pruned: Vec<SetAside>,
    /// Doubts that only running the new code can answer. They do not block.
    pub deferred: Vec<SetAside>,
    /// Doubts that the run did not reach and, if it is strict, what nobody accounted for. They block.
    pub unexamined: Vec<SetAside>,
    /// Which parts of the plan were examined, and on what evidence.
    #[serde(default)]
    pub coverage: Coverage,
    /// True but lesser points.
    #[serde(default)]
    pub notes: Vec<Note>,
    /// The commit that was read, if the repository has one. The driver fills this in.
    #[serde(default)]
    pub commit: Option<String>,
    /// What went wrong without stopping the run.
    pub warnings: Vec<String>,
    /// What the run cost. The driver fills this in.
    pub usage: Usage,
    /// The services that were sent any of the run's text. The driver fills this in.
    pub sent_to: Vec<String>,
}

impl Report {
    /// Every receipt that the verdict rests on: those of the doubts, then those of the coverage.
    pub fn receipts(&self) -> impl Iterator<Item = &Receipt> {
        let parts = self.coverage.by_part.iter().flat_map(|part| &part.account.receipts);
        let files = self.coverage.related.iter().flat_map(|file| &file.account.receipts);
        self.doubt_log.iter().flat_map(|entry| &entry.receipts).chain(parts).chain(files)
    }
}

/// One examined doubt.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LogEntry {
    /// Its id.
    pub id: DoubtId,
    /// The pass that raised it, from 1.
    pub pass: u32,
    /// 0 for a doubt of the plan, and one more for each doubt of an answer.
    pub depth: u32,
    /// The doubt whose answer this one doubts.
    pub parent: Option<DoubtId>,
    /// How it doubts.
    pub operator: Operator,
    /// The question.
    pub doubt: String,
    /// The statement that the plan relies on.
    pub claim: String,
    /// What it is about.
    pub kind: Kind,
    /// How much hangs on it.
    pub impact: Impact,
    /// The line that it is about, in the report's `plan`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// The id of the part or related file that it is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub part: Option<String>,
    /// What fails if the claim is false.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub breaks: Option<String>,
    /// Where it stands.
    pub status: Status,
    /// The answer, or why there is none.
    pub resolution: String,
    /// Where the answer is from: the first receipt's location, or `user`.
    pub source: Option<String>,
    /// What the verifier saw. Never empty for CONFIRMED and REFUTED.
    pub receipts: Vec<Receipt>,
    /// Cited URLs that the program did not read.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub leads: Vec<String>,
    /// How the user's answer arrived.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub via: Option<Via>,
    /// Whether the answer comes from an earlier run, with its receipts verified again.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub remembered: bool,
}

impl LogEntry {
    /// The user's reason, if they knowingly left the claim unverified.
    pub fn accepted_risk(&self) -> Option<&str> {
        self.resolution
            .strip_prefix(Decision::RISK_ACCEPTED)
            .filter(|_| self.status == Status::Answered)
    }
}

/// A doubt with the doubts of its answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DoubtNode {
    /// The doubt.
    #[serde(flatten)]
    pub entry: LogEntry,
    /// Its follow-ups.
    pub children: Vec<DoubtNode>,
}

/// A settled claim.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Knowledge {
    /// The claim.
    pub claim: String,
    /// CONFIRMED, REFUTED or ANSWERED.
    pub verdict: Status,
    /// What the evidence showed, or the user said.
    pub evidence: String,
    /// Where that is from.
    pub source: String,
    /// The depth of the doubt.
    pub depth: u32,
}

/// An open doubt, put so that the user can decide it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Question {
    /// The doubt's id, which the answer names.
    pub id: DoubtId,
    /// The question.
    pub question: String,
    /// Why it matters, and why the evidence did not settle it.
    pub why: String,
    /// Two or more choices, or none. An answer may name one by its letter, from `A`.
    pub options: Vec<String>,
    /// The advised answer.
    pub recommend: Option<String>,
    /// Where the run looked.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub searched: Vec<String>,
    /// Cited URLs that the program did not read.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub leads: Vec<String>,
    /// Each panel member's view, when the panel split.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sides: Vec<Side>,
}

/// One panel member's view of a claim on which the panel split.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Side {
    /// The model.
    pub member: String,
    /// What it said. This is an opinion, not a finding.
    pub said: Status,
    /// Its reasoning.
    pub resolution: String,
    /// Those of its citations that verified.
    pub receipts: Vec<Receipt>,
}

/// A doubt that is not in the log.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SetAside {
    /// Its id.
    pub id: DoubtId,
    /// The question.
    pub doubt: String,
    /// The statement in doubt; empty if the doubt was dropped before it had one.
    pub claim: String,
    /// Why it is here.
    pub why: String,
}

/// A change that was made to the plan.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AppliedEdit {
    /// The text that was replaced, which occurred exactly once; empty if `replace` was appended.
    pub find: String,
    /// The text that took its place.
    pub replace: String,
    /// The refuted or answered doubts that called for it.
    pub because: Vec<DoubtId>,
}

/// What a run's requests to providers cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Usage {
    /// Requests sent, retries included.
    pub requests: u64,
    /// Tokens read, where the provider says.
    pub input_tokens: u64,
    /// Tokens written, where the provider says.
    pub output_tokens: u64,
    /// US dollars, where the provider says.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cost: Option<f64>,
}
