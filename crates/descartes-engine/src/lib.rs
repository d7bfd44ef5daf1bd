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

mod answer;
mod caller;
mod descartes;
mod doctor;
mod driver;
mod engine;
mod error;
mod evidence;
mod fingerprint;
mod gate;
mod mask;
mod memory;
mod outcome;
mod places;
mod recheck;
mod request;
mod run;
mod run_id;
mod runs;
mod settings;
mod store;

pub use answer::answers_from_json;
pub use caller::{Caller, Progress};
pub use descartes::Descartes;
pub use doctor::{Area, Diagnosis, Health, SetupCheck};
pub use engine::Engine;
pub use error::Error;
pub use evidence::{CheckRequest, CheckResult, Fact, GroundResult, SearchResult};
pub use gate::{GateDecision, GateRequest};
pub use memory::{Forget, Memory, Remembered, WEB_FINDING_DAYS};
pub use outcome::{Outcome, RESULT_CHARS, State};
pub use recheck::Recheck;
pub use request::{DoubtRequest, TaskReply};
pub use run_id::RunId;
pub use runs::{RUN_DAYS, RunSummary};
pub use settings::{Gate, Provider, Settings};
pub use store::StoreError;
pub use tokio_util::sync::CancellationToken;
