//! The Descartes doubt loop, with no I/O.
//!
//! An [`Inquiry`] doubts a plan, prunes the doubts, settles the rest from evidence that it verifies
//! itself, revises the plan, and stops when a pass raises nothing new. Two rules hold throughout:
//!
//! - **No receipt, no verdict.** A model proposes; only the verifier settles. A [`Receipt`] proves
//!   that the cited text is there, not that the model read it correctly.
//! - **Failure is never approval.** An error, a cut-off reply or a spent budget gives a [`Verdict`]
//!   that does not proceed, and says why.
//!
//! [`Inquiry::run`] is the whole driver for a blocking model function. To drive it yourself, take
//! [`Inquiry::pending`] and hand each request its reply, in any order and from any runtime:
//!
//! ```
//! use descartes_core::evidence::Corpus;
//! use descartes_core::{Brief, Inquiry, Reply, Request};
//!
//! let files = Corpus::new().with("src/http.rs", "const MAX_RETRIES: u32 = 3;");
//! let mut inquiry = Inquiry::new(Brief::plan("Log each of the three retries."))?;
//!
//! while !inquiry.is_finished() {
//!     for request in inquiry.pending() {
//!         let reply = match &request {
//!             Request::Evidence(lookup) => lookup.answer_from(&files),
//!             // Send `task.prompt()` to a model here.
//!             Request::Model(_task) => Reply::Model(r#"{"doubts": []}"#.into()),
//!         };
//!         inquiry.handle_reply(request.id(), &reply)?;
//!     }
//! }
//! assert!(inquiry.report().verdict().proceed);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod brief;
mod coverage;
mod decision;
mod digest;
mod doubt;
pub mod evidence;
mod failure;
mod id;
mod inquiry;
mod ledger;
pub mod limits;
mod memo;
mod panel;
mod plan;
mod proposal;
mod receipt;
mod recheck;
mod report;
mod request;
mod search;
mod source;
mod task;
mod text;
mod verdict;
mod verify;
pub mod words;

pub use brief::{Audience, Brief, BriefError};
pub use coverage::{Account, Coverage, FileCoverage, Note, PartCoverage};
pub use decision::{Decision, DecisionError, Via};
pub use descartes_operators::Operator;
pub use doubt::{Impact, Kind, Status};
pub use failure::{Failure, ReplyError};
use id::ItemId;
pub use id::{DoubtId, RequestId};
pub use inquiry::{Inquiry, Snapshot};
pub use memo::Memo;
pub use plan::without_marked_block;
pub use receipt::{QuoteReceipt, Receipt, SearchReceipt};
pub use recheck::Lapse;
pub use report::{
    AppliedEdit, DoubtNode, Knowledge, LogEntry, Question, Report, SetAside, Side, Stop, Usage,
};
pub use request::{Reply, Request};
pub use task::{Prompt, Task, TaskKind};
pub use verdict::Verdict;

/// Changes whenever the replies stored by an earlier release would no longer replay to the same run.
/// Such a run goes on from its [`Snapshot`].
pub const REPLAY_VERSION: u32 = 2;
