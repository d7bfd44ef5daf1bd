//! One reading of a plan, for the rest of Descartes. It knows no repository and does no I/O.
//!
//! This crate serves the other Descartes crates and changes with them. Embed `descartes-core`.

pub mod files;
mod hash;
mod joined;
mod lines;
pub mod masks;
mod parts;
mod reference_kind;
#[cfg(feature = "references")]
pub mod references;
mod wording;

pub use hash::StableHash;
pub use lines::{Block, BlockKind, Line, blocks, lines, looks_like_plan, without_marker};
pub use parts::{MOST_PARTS, Part, parts};
pub use reference_kind::ReferenceKind;
pub use wording::{code_name, code_names, sentence_around, speaks_of_existing_code};
