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

// Each layer imports only those before it.

// Values, and the store.
mod error;
mod store;
mod types;

// What is configured, and what may be read.
mod mask;
mod plan_files;
mod settings;
mod workspace;

// A run, and what it is given to work with.
mod record;
mod run;
mod services;

// Taking a run further, and judging it.
mod approval;
mod driver;
mod outcome;

// What front ends call, and send.
mod calls;
mod json;

pub use calls::Descartes;
pub use calls::answer::NotTaken;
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
pub use descartes_repo::{AuditFinding, AuditStatus, LapseCause};
pub use error::{Error, RecordError};
pub use json::{RESULT_CHARS, answers_from_json};
pub use outcome::Outcome;
pub use outcome::files::{FileEdit, PlanFile};
pub use record::{RECORD_BYTES, Record};
pub use run::State;
pub use settings::{Gate, Provider, Settings};
pub use store::{Forget, RUN_DAYS, Remembered, RunSummary, StoreError, WEB_FINDING_DAYS};
pub use tokio_util::sync::CancellationToken;
pub use types::caller::{Caller, Progress};
pub use types::context::NamedContext;
pub use types::engine::Engine;
pub use types::run_id::RunId;
pub use types::task_reply::TaskReply;
