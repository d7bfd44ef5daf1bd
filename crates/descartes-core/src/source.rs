//! The names by which texts are cited, and what a name tells of its text.

use serde::{Deserialize, Serialize};

/// The source name of the text that a caller passes beside the plan.
pub const CONTEXT: &str = "context";
/// The source name by which a `plan` doubt quotes the plan.
pub(crate) const PLAN: &str = "plan";

/// What sort of text a source is, which tells a reader how far to trust it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Origin {
    /// Source code or configuration in the repository.
    Code,
    /// Prose in the repository, which can lag behind the code.
    Docs,
    /// Text that the caller supplied: beside the plan, or later as `context:NAME`.
    Context,
    /// A file of an installed dependency, named `dep:PACKAGE@VERSION/PATH`.
    Dependency,
    /// A page that the web search returned.
    Web,
    /// The plan, which is evidence only of contradicting itself.
    Plan,
}

impl Origin {
    /// Tells the origin from a source's name.
    pub fn of(source: &str) -> Self {
        const PROSE: [&str; 7] = ["md", "mdx", "markdown", "rst", "adoc", "org", "txt"];
        let name = source.rsplit('/').next().unwrap_or(source).to_ascii_lowercase();
        let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
        let is_build_file =
            extension == "txt" && (stem == "cmakelists" || stem.starts_with("requirements"));
        if source == CONTEXT || Self::is_added_context(source) {
            Self::Context
        } else if source.starts_with("dep:") {
            Self::Dependency
        } else if source.starts_with("https://") || source.starts_with("http://") {
            Self::Web
        } else if (PROSE.contains(&extension) && !is_build_file) || name == "readme" {
            Self::Docs
        } else {
            Self::Code
        }
    }

    /// Whether `source` is `context:NAME`, a text that the caller added during the run.
    pub(crate) fn is_added_context(source: &str) -> bool {
        source.strip_prefix(CONTEXT).is_some_and(|rest| rest.starts_with(':'))
    }
}

pub(crate) fn is_url(source: &str) -> bool {
    Origin::of(source) == Origin::Web
}

/// A source without the `./` before it or the `:12-14` after it.
pub fn source_name(source: &str) -> &str {
    let source = source.trim();
    let is_lines = |lines: &str| {
        lines.contains(|c: char| c.is_ascii_digit())
            && lines.chars().all(|c| c.is_ascii_digit() || "L-".contains(c))
    };
    match source.rsplit_once([':', '#']) {
        _ if is_url(source) => source,
        Some((path, lines)) if is_lines(lines) => path.trim_start_matches("./"),
        _ => source.trim_start_matches("./"),
    }
}
