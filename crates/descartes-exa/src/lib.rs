//! Web evidence from Exa.
//!
//! [`Exa::search`] takes a [`Question`], which holds no code, and returns [`Findings`]: excerpts
//! that are the pages' own words, and a [confidence](Findings::confidence) that they bear on the
//! question. No page is ever fetched.
//!
//! ```no_run
//! # async fn ask() -> Result<(), Box<dyn std::error::Error>> {
//! use descartes_backends::Meter;
//! use descartes_exa::{Depth, Exa, Options, Question};
//!
//! let exa = Exa::new(None, "the key".into(), Options::default())?;
//! let question = Question::new("How many columns may an SQLite table have?").ok_or("no words")?;
//! let findings = exa.search(&question, Depth::Quick, &Meter::default()).await?;
//! for page in findings.evidence() {
//!     println!("{}: {}", page.url, page.text());
//! }
//! # Ok(())
//! # }
//! ```

mod client;
mod confidence;
mod findings;
mod page;
mod question;
mod wire;

pub use client::{Exa, Options};
pub use findings::Findings;
pub use page::Page;
pub use question::Question;
pub use wire::Depth;
