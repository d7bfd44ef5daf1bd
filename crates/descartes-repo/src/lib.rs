//! A repository, and the text passed beside a plan, as evidence.
//!
//! [`Sources`] answers an inquiry's lookups: the reference check, related files, ranked search,
//! whole reads and literal counts. It sees the files as they are at each call, writes nothing, and
//! masks key-shaped strings in what it returns.
//!
//! The source of an installed dependency is evidence too, in its locked version, under the name
//! `dep:PACKAGE@VERSION/PATH`.
//!
//! The files are those that git lists, in submodules and child repositories too. Secret files, plans,
//! binaries and links that leave the root are never evidence. Every result counts what it left out,
//! and names what it could not read.
//!
//! ```
//! use descartes_core::evidence::{Evidence, PlanFilter, Realm, Topic};
//! use descartes_repo::{Repository, Sources};
//!
//! let folder = tempfile::tempdir()?;
//! std::fs::write(folder.path().join("http.rs"), "const MAX_RETRIES: u32 = 3;")?;
//!
//! let sources = Sources::new(Some(Repository::open_with(folder.path(), Default::default())?));
//! let topic = Topic::new(Realm::Code, "How often do we retry?", 5);
//! let found = sources.gather(&topic, &PlanFilter::default())?;
//! assert_eq!(found.passages[0].source, "http.rs");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod added;
mod audit;
mod check;
mod code_text;
mod count;
mod deps;
mod disk;
mod encoding;
mod examine;
mod facts;
mod files;
mod gather;
mod git;
mod layout;
mod mask;
mod named_code;
mod rank;
mod related;
mod repository;
mod saved;
mod similar;
mod sources;
mod spelling;
mod stores;
mod survey;
mod text;
mod user;

pub use audit::{AuditError, AuditFinding, AuditStatus, Audited, LapseCause};
pub use deps::Uncitable;
pub use examine::Examined;
pub use git::{outermost_project, project_of, worktrees_of};
pub use mask::mask_secrets;
pub use repository::{RepoError, Repository};
pub use saved::SavedText;
pub use sources::Sources;
pub use text::{RECORD_KEY, ReadError, decode, read_text};
pub use user::UserPaths;
