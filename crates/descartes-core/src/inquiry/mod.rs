//! The state machine. Each step of the loop has a file, with a function that asks for its wave and
//! one that applies the replies.

mod account;
mod carry;
mod check;
mod correct;
mod decide;
mod divide;
mod draft;
mod edits;
mod gather;
mod judge;
mod overturn;
mod past_decisions;
mod prune;
mod raise;
mod raise_task;
mod recall;
mod remarks;
mod remember;
mod report;
mod resume;
mod retry;
mod revise;
mod rounds;
mod run;
mod serve;
mod settle;
mod shares;
mod snapshot;
mod stop;
mod summary;
mod templates;
mod unmade;
mod wave;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use check::Names;
use divide::Division;
use draft::Drafting;
use edits::Edits;
use raise::Passes;
use recall::Memory;
use remarks::Remarks;
use rounds::Rounds;
pub use snapshot::Snapshot;
use stop::Halt;
use wave::{Apply, Wave};

use crate::digest::Digest;
use crate::evidence::{Lookup, PlanFilter, Query};
use crate::ledger::Ledger;
use crate::plan::Plan;
use crate::proposal::Definition;
use crate::task::Body;
use crate::{
    Brief, BriefError, DoubtId, Failure, Reply, ReplyError, Report, Request, RequestId, Task,
};

/// One run of the doubt loop. It does no I/O.
///
/// Take [`pending`](Self::pending), and give each request's reply to
/// [`handle_reply`](Self::handle_reply), until [`is_finished`](Self::is_finished). Any method may be
/// called at any time, and one that returns an error has changed nothing.
///
/// Requests come in waves. A wave's replies are applied in request order once all are in, so the
/// outcome never depends on their arrival. The same [`Brief`] and the same calls give the same run,
/// which is how a run is stored: it is replayed, through the verifier. Where a later release's
/// rules no longer replay it, it goes on from its [`Snapshot`].
#[derive(Clone, Debug)]
pub struct Inquiry {
    brief: Brief,
    /// The plan as it was given or drafted, with its marked block.
    given: Arc<str>,
    /// Tells a later run whether it has the same plan.
    first_plan: Digest,
    plan: Plan,
    filter: Arc<PlanFilter>,
    ledger: Ledger,

    // What each step keeps between its waves.
    drafting: Drafting,
    names: Arc<Names>,
    division: Division,
    memory: Memory,
    passes: Passes,
    remarks: Remarks,
    edits: Edits,
    /// Where readers say that missing names are defined, until the verifier has seen it.
    definitions: Vec<Definition>,
    /// The readers of the raise or judge tasks in hand.
    rounds: Option<Rounds>,
    /// The doubt that each pending search for evidence serves.
    gathering_for: Vec<DoubtId>,
    /// The text that the web search returned, by URL. No other page can be cited.
    pages: BTreeMap<String, String>,

    /// `None` exactly when the run is finished.
    wave: Option<Wave>,
    requests_issued: u32,
    /// How many of those were issued before the run was resumed, and so mean nothing now.
    requests_void: u32,
    halt: Option<Halt>,
    /// The panel's members whose latest request failed.
    failing_seats: BTreeSet<usize>,
    warnings: Vec<String>,
    /// The report of a finished run that was resumed, until something happens to it.
    as_stored: Option<Arc<Report>>,
}

impl Inquiry {
    /// Starts a run.
    ///
    /// # Errors
    /// If the plan is empty or too large, or the panel is empty.
    pub fn new(brief: Brief) -> Result<Self, BriefError> {
        let mut inquiry = Self::idle(brief)?;
        inquiry.enter_templates();
        inquiry.advance();
        Ok(inquiry)
    }

    fn idle(brief: Brief) -> Result<Self, BriefError> {
        brief.validate()?;
        let plan = Plan::new(&brief.text);
        let needs_draft = !brief.is_plan && brief.has_model();
        Ok(Self {
            given: brief.text.as_str().into(),
            first_plan: plan.digest(),
            filter: Arc::new(PlanFilter::new(plan.body())),
            plan,
            ledger: Ledger::new(&brief),
            brief,
            drafting: if needs_draft { Drafting::Unsurveyed } else { Drafting::Done },
            names: Arc::default(),
            division: Division::default(),
            memory: Memory::default(),
            passes: Passes::default(),
            remarks: Remarks::default(),
            edits: Edits::default(),
            definitions: Vec::new(),
            rounds: None,
            gathering_for: Vec::new(),
            pages: BTreeMap::new(),
            wave: None,
            requests_issued: 0,
            requests_void: 0,
            halt: None,
            failing_seats: BTreeSet::new(),
            warnings: Vec::new(),
            as_stored: None,
        })
    }

    /// The requests that wait for a reply. Asking twice gives the same list.
    pub fn pending(&self) -> Vec<Request> {
        self.wave.iter().flat_map(Wave::pending).cloned().collect()
    }

    /// The pending request that has this id.
    pub fn request(&self, id: RequestId) -> Option<&Request> {
        self.wave.as_ref()?.request(id)
    }

    /// Whether nothing is pending. The user's answers, or a retry, can make the run go on.
    pub fn is_finished(&self) -> bool {
        self.wave.is_none()
    }

    /// Takes the reply to one pending request.
    ///
    /// # Errors
    /// If the request is unknown or answered, or the reply does not fit it.
    pub fn handle_reply(&mut self, id: RequestId, reply: &Reply) -> Result<(), ReplyError> {
        if id.0 <= self.requests_void || id.0 > self.requests_issued {
            return Err(ReplyError::Unknown(id));
        }
        self.wave.as_mut().ok_or(ReplyError::Stale(id))?.receive(id, reply)?;
        self.advance();
        Ok(())
    }

    /// Applies complete waves and starts new ones, until a reply is needed or the run stops.
    fn advance(&mut self) {
        loop {
            if let Some(wave) = self.wave.take_if(|wave| wave.is_complete()) {
                self.apply(wave);
            }
            if self.wave.is_some() || self.halt.is_some() {
                return;
            }
            self.wave = self.next_wave();
        }
    }

    /// The loop's order. A step with nothing to do gives way to the next; the last raises or halts.
    fn next_wave(&mut self) -> Option<Wave> {
        self.ask_round()
            .or_else(|| self.ask_draft())
            .or_else(|| self.ask_check())
            .or_else(|| self.ask_related())
            .or_else(|| self.ask_prune())
            .or_else(|| self.ask_recall())
            .or_else(|| self.ask_remind())
            .or_else(|| self.ask_verify())
            .or_else(|| self.ask_restore())
            .or_else(|| self.ask_gather())
            .or_else(|| self.ask_judge())
            .or_else(|| self.ask_carry())
            .or_else(|| self.ask_revise())
            .or_else(|| self.ask_account())
            .or_else(|| self.ask_raise())
    }

    fn apply(&mut self, wave: Wave) {
        let (apply, exchanges) = wave.into_exchanges();
        for (request, reply) in &exchanges {
            if let Request::Model(task) = request {
                self.track_seat(task.seat, reply.as_ref().err());
            }
        }
        apply(self, exchanges);
    }

    fn track_seat(&mut self, seat: usize, failure: Option<&Failure>) {
        let Some(failure) = failure else {
            self.failing_seats.remove(&seat);
            return;
        };
        self.failing_seats.insert(seat);
        if self.brief.seats() > 1 {
            self.warn(format!("Panel member {} failed: {failure}", self.brief.seat_name(seat)));
        }
    }

    /// The member that drafts, prunes and revises: the first one that is not failing.
    fn lead_seat(&self) -> usize {
        (0..self.brief.seats()).find(|seat| !self.failing_seats.contains(seat)).unwrap_or(0)
    }

    fn next_id(&mut self) -> RequestId {
        self.requests_issued += 1;
        RequestId(self.requests_issued)
    }

    fn look_up(&mut self, queries: impl IntoIterator<Item = Query>, apply: Apply) -> Wave {
        let lookup = |query| Lookup { id: self.next_id(), query, filter: Arc::clone(&self.filter) };
        Wave::new(queries.into_iter().map(lookup).map(Request::Evidence).collect(), apply)
    }

    fn task(&mut self, seat: usize, body: Arc<Body>) -> Request {
        let is_for_agent = self.brief.is_for_agent();
        Request::Model(Task { id: self.next_id(), seat, is_for_agent, body })
    }

    fn ask_lead(&mut self, bodies: impl IntoIterator<Item = Body>, apply: Apply) -> Wave {
        let lead = self.lead_seat();
        Wave::new(bodies.into_iter().map(|body| self.task(lead, Arc::new(body))).collect(), apply)
    }

    /// The plan, unless the reader has it already.
    fn plan_to_show(&self) -> Option<String> {
        (!self.brief.is_for_agent()).then(|| self.plan.body().to_string())
    }

    fn warn(&mut self, warning: String) {
        const MOST_WARNINGS: usize = 40;
        if self.warnings.len() < MOST_WARNINGS && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }
}
