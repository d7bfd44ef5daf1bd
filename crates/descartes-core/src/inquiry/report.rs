//! Builds the report from the ledger. Every list in it is derived here, so they cannot disagree.

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::Inquiry;
use crate::ledger::{Entry, Open, State};
use crate::plan::{self, Mark};
use crate::verify::Finding;
use crate::{
    DoubtId, DoubtNode, Kind, Knowledge, LogEntry, Memo, Operator, Question, Report, SetAside,
    Status, Stop, Usage, limits, words,
};

const TEMPLATE_ENGINE: &str = "template-fallback";
/// Claims that share this many words are taken to hang together.
const LINKING_TERMS: usize = 2;
/// Comparing claims takes quadratic time, so only this many open doubts take part.
const MOST_COMPARED: usize = 64;

impl Inquiry {
    /// The run as it stands. It can be asked for at any time.
    pub fn report(&self) -> Report {
        if let Some(report) = &self.as_stored {
            return Report::clone(report);
        }
        let doubt_log: Vec<_> = self.ledger.iter().filter_map(|it| self.log_entry(it)).collect();
        let (coverage, waiting) = (self.coverage(), self.by_importance());
        let set_aside = |wanted: fn(&State) -> bool| {
            self.ledger.iter().filter(|entry| wanted(&entry.state)).map(set_aside).collect()
        };
        let known = self.ledger.iter().filter(|entry| entry.is_knowledge());
        let needs_user = waiting.iter().filter(|entry| entry.status() == Some(Status::NeedsHuman));
        Report {
            engine: if self.passes.has_heard_model { &self.brief.engine } else { TEMPLATE_ENGINE }
                .to_owned(),
            note: self.summary(&coverage),
            converged: self.stop() == Some(Stop::Converged),
            stop: self.stop(),
            passes_used: self.passes.made,
            max_depth_reached: doubt_log.iter().map(|entry| entry.depth).max().unwrap_or(0),
            open_doubts: doubt_log.iter().filter(|entry| entry.status.is_open()).count(),
            questions: waiting.iter().copied().take(limits::QUESTIONS).map(question).collect(),
            needs_user: needs_user.map(|entry| entry.subject.doubt.clone()).collect(),
            plan: self.plan.with_marks(&self.marks(&waiting)),
            edits: self.edits.applied.iter().map(|(edit, _)| edit.clone()).collect(),
            doubt_tree: tree(&doubt_log),
            doubt_log,
            knowledge_base: known.filter_map(knowledge).collect(),
            pruned: set_aside(|state| matches!(state, State::Pruned(_))),
            deferred: set_aside(|state| matches!(state, State::Deferred)),
            unexamined: set_aside(|state| {
                matches!(
                    state,
                    State::Unexamined | State::Unpruned | State::Held | State::Challenging { .. }
                )
            }),
            coverage,
            notes: self.notes(),
            commit: None,
            warnings: self.warnings.clone(),
            usage: Usage::default(),
            sent_to: Vec::new(),
        }
    }

    fn log_entry(&self, entry: &Entry) -> Option<LogEntry> {
        let status = entry.status()?;
        // The user can answer a follow-up whose parent never reaches the log.
        let parent_of = |entry: &Entry| entry.parent.map(|id| &self.ledger[id]);
        let ancestors = std::iter::successors(parent_of(entry), |entry| parent_of(entry));
        let mut ancestors = ancestors.filter(|ancestor| ancestor.status().is_some());
        let parent = ancestors.next().map(|parent| parent.id);
        let (finding, via) = (entry.finding(), entry.decision().map(|decision| decision.via));
        let receipts = match &entry.state {
            State::Open(Open::Split(sides)) => {
                sides.iter().flat_map(|side| side.receipts.clone()).collect()
            }
            _ => finding.map(|finding| finding.receipts().to_vec()).unwrap_or_default(),
        };
        let Entry { subject, trail, .. } = entry;
        Some(LogEntry {
            id: entry.id,
            pass: entry.pass.min(self.passes.made.max(1)),
            depth: (parent.iter().count() + ancestors.count()) as u32,
            parent,
            operator: subject.operator,
            doubt: subject.doubt.clone(),
            claim: subject.claim.clone(),
            kind: subject.kind,
            impact: subject.impact(),
            line: subject.place.shown.map(|span| self.plan.line_of(span)),
            part: subject.place.item.map(String::from),
            breaks: subject.breaks.clone(),
            status,
            resolution: entry.resolution(),
            source: if via.is_some() { Some("user".into()) } else { finding.map(Finding::source) },
            receipts,
            leads: trail.leads.clone(),
            via,
            remembered: if via.is_some() { trail.is_decision_recalled } else { trail.is_recalled },
        })
    }

    /// The doubts that wait for the user: first those with most at stake, then those hardest to
    /// undo, then those that most others hang on.
    fn by_importance(&self) -> Vec<&Entry> {
        let stakes = |entry: &Entry| {
            let is_hard_to_undo = entry.subject.operator == Operator::Reversibility;
            Reverse((entry.subject.impact(), is_hard_to_undo, entry.refutation().is_some()))
        };
        let mut waiting: Vec<&Entry> =
            self.ledger.iter().filter(|entry| entry.waits_for_user()).collect();
        waiting.sort_by_key(|entry| stakes(entry));

        let compared = waiting.len().min(MOST_COMPARED);
        let terms: BTreeMap<DoubtId, _> = waiting[..compared]
            .iter()
            .map(|entry| (entry.id, words::terms(&entry.subject.claim)))
            .collect();
        waiting[..compared].sort_by_cached_key(|entry| {
            let is_linked =
                |other: &&_| terms[&entry.id].intersection(other).nth(LINKING_TERMS - 1).is_some();
            let links =
                terms.iter().filter(|(id, other)| **id != entry.id && is_linked(other)).count();
            (stakes(entry), Reverse(links), entry.depth)
        });
        waiting
    }

    fn marks<'a>(&'a self, waiting: &[&'a Entry]) -> Vec<Mark<'a>> {
        let decided = self.ledger.iter().filter_map(|entry| {
            let answer = &entry.decision()?.answer;
            Some(Mark::Decided { question: &entry.subject.doubt, answer })
        });
        let mut marks: Vec<Mark<'_>> = decided.collect();
        marks.splice(0..0, not_among(&marks, self.listed_decisions().map(Memo::mark)));

        // What nobody accounted for is this run's failing, and no question for the next.
        let unexamined = self.ledger.iter().filter(|entry| entry.is_over_budget());
        let open = waiting.iter().copied().chain(unexamined);
        marks.extend(open.map(|entry| Mark::Open(&entry.subject.doubt)));
        let deferred = self.ledger.iter().filter(|entry| matches!(entry.state, State::Deferred));
        marks.extend(deferred.map(|entry| Mark::Check(&entry.subject.claim)));
        if self.has_yet_to_carry() {
            marks.extend(not_among(&marks, plan::marks(&self.given)));
        }
        marks
    }
}

fn not_among<'a>(known: &[Mark<'a>], others: impl IntoIterator<Item = Mark<'a>>) -> Vec<Mark<'a>> {
    let known = LazyCell::new(|| BTreeSet::from_iter(known));
    others.into_iter().filter(|mark| !known.contains(mark)).collect()
}

fn tree(log: &[LogEntry]) -> Vec<DoubtNode> {
    // A follow-up has a higher id than its parent, so going backwards finishes children first.
    let mut children = BTreeMap::<Option<DoubtId>, VecDeque<DoubtNode>>::new();
    for entry in log.iter().rev() {
        let own = children.remove(&Some(entry.id)).unwrap_or_default();
        let node = DoubtNode { entry: entry.clone(), children: own.into() };
        children.entry(entry.parent).or_default().push_front(node);
    }
    children.remove(&None).unwrap_or_default().into()
}

fn knowledge(entry: &Entry) -> Option<Knowledge> {
    let (verdict, evidence, source) = match (entry.decision(), entry.finding()) {
        (Some(decision), _) => (Status::Answered, decision.answer.as_str(), "user".to_owned()),
        (None, Some(finding)) => (finding.status(), finding.resolution(), finding.source()),
        (None, None) => return None,
    };
    let (claim, depth) = (entry.subject.claim.clone(), entry.depth);
    Some(Knowledge { claim, verdict, evidence: evidence.to_owned(), source, depth })
}

fn question(entry: &Entry) -> Question {
    let Entry { subject, trail, .. } = entry;
    let terms = (!trail.terms.is_empty() && !trail.searched.is_empty())
        .then(|| format!("for: {}", trail.terms.join(", ")));
    Question {
        id: entry.id,
        question: subject.doubt.clone(),
        why: why(entry),
        options: subject.options.clone(),
        recommend: subject.recommend.clone(),
        searched: trail.searched.iter().cloned().chain(terms).collect(),
        leads: trail.leads.clone(),
        sides: match &entry.state {
            State::Open(Open::Split(sides)) => sides.clone(),
            _ => Vec::new(),
        },
    }
}

/// What is at stake, and then why the evidence did not settle it, where that adds anything.
fn why(entry: &Entry) -> String {
    let subject = &entry.subject;
    let given = subject.why.clone().or_else(|| subject.breaks.clone());
    let stake = given.unwrap_or_else(|| format!("The plan relies on this: {}", subject.claim));
    let resolution = entry.resolution();
    let was_never_judged = subject.kind == Kind::User && entry.trail.last_word.is_empty();
    if was_never_judged || stake.contains(&resolution) {
        return stake;
    }
    let stake = stake.trim_end();
    let full_stop = if stake.ends_with(['.', '!', '?', '。']) { "" } else { "." };
    format!("{stake}{full_stop} {resolution}")
}

fn set_aside(entry: &Entry) -> SetAside {
    let (doubt, claim) = (entry.subject.doubt.clone(), entry.subject.claim.clone());
    SetAside { id: entry.id, doubt, claim, why: entry.resolution() }
}
