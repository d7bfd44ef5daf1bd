//! Raise: one pass over the plan.

use super::Inquiry;
use super::rounds::Reader;
use super::wave::Wave;
use crate::ledger::{Entry, Event, Occasion, Raiser, State, Subject, Weight};
use crate::proposal::RaiseReply;
use crate::{DoubtId, Kind, Operator, panel};

/// Finding a name, reading its callers and reading what those call take three.
const ROUNDS: u8 = 3;

/// The passes so far, and what their readers saw.
#[derive(Clone, Debug, Default)]
pub(super) struct Passes {
    pub(super) made: u32,
    /// How many answers the user has given.
    pub(super) decisions: usize,
    /// What the latest raise request showed.
    shown: Version,
    /// What the latest pass saw. It differs from `shown` while a raise is pending or has failed.
    pub(super) read: Option<Version>,
    pub(super) has_heard_model: bool,
    /// Whether the latest pass came with an account.
    pub(super) has_account: bool,
    /// Whether what it left out is still to be asked for.
    pub(super) is_account_due: bool,
}

/// A state of the plan and of the user's decisions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Version {
    pub(super) edits: usize,
    pub(super) decisions: usize,
}

impl Inquiry {
    pub(super) fn version(&self) -> Version {
        Version { edits: self.edits.applied.len(), decisions: self.passes.decisions }
    }

    pub(super) fn ask_raise(&mut self) -> Option<Wave> {
        if self.stop_if_due() {
            return None;
        }
        self.passes.shown = self.version();
        let readers = self.readers_of(self.pass_task(), 0..self.brief.seats());
        self.begin_rounds(readers, ROUNDS, Self::apply_raise)
    }

    fn apply_raise(&mut self, readers: Vec<Reader>) {
        let pass = self.passes.made + 1;
        // Each share of the plan needs its own majority.
        let unread_share = readers.chunks(self.brief.seats()).find(|readers| {
            let finished = readers.iter().filter(|reader| reader.failure().is_none());
            !panel::is_majority(finished.count(), &self.brief)
        });
        let causes = unread_share.map(|readers| {
            let failures = readers.iter().filter_map(|it| Some((it.seat, it.failure()?)));
            panel::name_failures(failures, &self.brief)
        });
        let has_quorum = causes.is_none();
        let replies: Vec<RaiseReply> = readers.into_iter().filter_map(Reader::into_reply).collect();
        self.passes.has_account = replies.iter().any(|reply| reply.account.is_some());
        match causes {
            None => self.count_pass(),
            Some(causes) => self.fail(format!("The plan could not be doubted: {causes}")),
        }
        // A minority makes no pass, and its silence is no approval. Its doubts are still kept.
        if has_quorum || replies.iter().flat_map(|reply| &reply.doubts).flatten().next().is_some() {
            self.passes.has_heard_model = true;
            self.drop_templates();
        }
        for reply in replies {
            self.take_raise(reply, pass);
        }
        if has_quorum && pass == 1 {
            self.raise_decided();
        }
    }

    /// The corrections that the pass was shown close, unless its doubts reopen them.
    fn count_pass(&mut self) {
        let passes = &mut self.passes;
        (passes.made, passes.read) = (passes.made + 1, Some(passes.shown));
        passes.is_account_due = passes.has_account || self.brief.is_strict;
        for id in self.ledger.ids_where(Entry::is_unread) {
            self.ledger.apply(id, Event::Read);
        }
    }

    pub(super) fn take_raise(&mut self, reply: RaiseReply, pass: u32) {
        self.passes.has_account |= reply.account.is_some();
        self.receive_definitions(reply.exists, reply.doubts.as_deref().unwrap_or_default());
        let occasion = Occasion { plan: &self.plan, pass, has_account: self.passes.has_account };
        let mut ids = self.ledger.record(reply.doubts.unwrap_or_default(), None, occasion);
        for dropped in reply.dropped {
            let subject = Subject::new(Operator::Assumption, Kind::Code, &dropped.doubt, "");
            let state = State::Pruned(super::prune::reason(dropped.why));
            self.ledger.add(Raiser::Model, subject, pass, state);
        }
        self.keep_early_edits(reply.edits);
        self.remarks.receive(reply.account.unwrap_or_default(), reply.notes);

        ids.retain(|&id| !self.merge_echo(id));
        for id in self.ledger.without_repeats(ids) {
            if is_settled_as_minor(&self.ledger[id]) {
                self.ledger.drop_unexamined(id, "From pass 3 on, only high impact counts.");
            }
        }
    }

    /// Ends a repeat that brings only the edit already applied: its reader saw the old plan.
    fn merge_echo(&mut self, id: DoubtId) -> bool {
        let earlier = self.ledger.examiner(&self.ledger[id].subject.claim).map(|it| it.id);
        let echoed = earlier.filter(|&earlier| self.edits.only_repeats(id, earlier, &self.plan));
        if let Some(earlier) = echoed {
            self.ledger.merge(id, earlier);
        }
        echoed.is_some()
    }
}

/// Whether a late and minor doubt can be seen at once to refute nothing.
fn is_settled_as_minor(entry: &Entry) -> bool {
    let needs_no_judge =
        entry.trail.early.is_some() || matches!(entry.subject.kind, Kind::User | Kind::Test);
    entry.weight == Weight::Minor && needs_no_judge
}
