//! Runs the Descartes doubt loop: settings, engine choice, the async driver and the store.
//!
//! [`Descartes`] is the one API that every front end calls. A run lives in the store as its inputs,
//! which are replayed through the verifier on each call. So any process can take up any run, a crash
//! loses nothing that was acknowledged, and an idle run holds no memory.
//!
//! ```
//! use descartes_engine::{Caller, Descartes, DoubtRequest, Settings, State, TaskReply};
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let folder = tempfile::tempdir()?;
//! # let home = folder.path().to_string_lossy();
//! let settings = Settings::from_vars([("DESCARTES_HOME", &*home), ("DESCARTES_ROOT", "none")]);
//! let descartes = Descartes::new(settings);
//! let agent = Caller::mcp();
//!
//! let mut outcome = descartes.doubt(DoubtRequest::plan("Log each retry."), &agent).await?;
//! while outcome.state() != State::Finished {
//!     // An agent reads each task and writes its reply here.
//!     let tasks = outcome.tasks().iter();
//!     let replies = tasks.map(|task| TaskReply::new(task.id(), r#"{"doubts": []}"#)).collect();
//!     outcome = descartes.step(outcome.run_id(), replies, &agent).await?;
//! }
//! assert!(outcome.verdict().proceed);
//! # Ok(())
//! # }
//! ```

mod approval;
mod caller;
mod calls;
mod context;
mod descartes;
mod driver;
mod engine;
mod error;
mod fingerprint;
mod json;
mod mask;
mod outcome;
mod places;
mod plan_files;
mod record;
mod references;
mod run;
mod run_id;
mod settings;
mod sources;
mod store;
mod task_reply;
mod workspace;

pub use caller::{Caller, Progress};
pub use calls::answer_each::NotTaken;
pub use calls::apply::{CorrectedFile, Corrections};
pub use calls::audit::{AuditRequest, AuditResult, AuditedLapse, AuditedRun};
pub use calls::check::{CheckRequest, CheckResult};
pub use calls::doctor::{Area, Diagnosis, Health, SetupCheck};
pub use calls::doubt::DoubtRequest;
pub use calls::gate::{GateDecision, GateRequest};
pub use calls::ground::{Fact, GroundResult};
pub use calls::memory::Memory;
pub use calls::recheck::Recheck;
pub use calls::search::SearchResult;
pub use context::NamedContext;
pub use descartes::Descartes;
pub use descartes_repo::{AuditFinding, AuditStatus, LapseCause};
pub use engine::Engine;
pub use error::Error;
pub use json::{RESULT_CHARS, answers_from_json};
pub use outcome::Outcome;
pub use plan_files::{FileEdit, PlanFile};
pub use record::{RECORD_BYTES, Record, RecordError};
pub use run::State;
pub use run_id::RunId;
pub use settings::{Gate, Provider, Settings};
pub use store::{Forget, RUN_DAYS, Remembered, RunSummary, StoreError, WEB_FINDING_DAYS};
pub use task_reply::TaskReply;
pub use tokio_util::sync::CancellationToken;
