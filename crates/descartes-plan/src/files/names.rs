//! What the name of a plan's file says of it.

pub(super) const PART_WORDS: [&str; 6] = ["milestone", "part", "phase", "stage", "step", "task"];

/// Whether a file's name says that it can be a part of a plan.
pub fn is_text(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    !name.starts_with('.')
        && ["md", "markdown", "mdx", "rst", "adoc"]
            .iter()
            .any(|known| extension.eq_ignore_ascii_case(known))
}

/// A file's name in lower case, without its folder or extension.
pub(super) fn stem(path: &str) -> String {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem).to_lowercase()
}

/// Whether a file is named as the one to read first.
pub fn is_index_name(path: &str) -> bool {
    let stem = stem(path);
    let name = stem.trim_start_matches(['0', '-', '_']);
    is_text(path) && matches!(name, "index" | "overview" | "plan" | "readme")
}

/// Whether a file is named as one of a series: `02-wire.md` or `phase-2.md`, but not by a date.
pub fn is_numbered(path: &str) -> bool {
    let stem = stem(path);
    let unlabelled = PART_WORDS.iter().find_map(|word| stem.strip_prefix(word));
    let rest = unlabelled.map_or(&*stem, |rest| rest.trim_start_matches(['-', '_', ' ']));
    let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
    is_text(path) && (1..=3).contains(&digits)
}
