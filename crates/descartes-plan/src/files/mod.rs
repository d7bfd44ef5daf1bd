//! A plan in several files, as one text: each file follows a boundary line that names it.
//!
//! A name in a boundary is for showing. Anyone can write such a line, so it never says which file
//! on disk to read or write.
//!
//! ```
//! use descartes_plan::files;
//!
//! let plan = files::join([("design.md", "Cache it."), ("tasks.md", "1. Count.\n2. Alert.\n")]);
//! let files = files::split(&plan);
//! assert_eq!(files[0].text, "Cache it.\n");
//! assert_eq!(files::locate(&files, 5), Some(("tasks.md", 2)));
//! ```

mod index;
mod layout;
mod names;

pub use index::{indexed_parts, links};
pub use layout::{is_in_layout, is_record, layout_folder, sort};
pub use names::{is_index_name, is_numbered, is_text};

pub use crate::joined::{
    File, Narrowed, boundary, has_boundary, is_fit_name, join, locate, narrow, split,
};

/// The most files of one plan, so that each can start a part.
pub const MOST_FILES: usize = crate::MOST_PARTS;
