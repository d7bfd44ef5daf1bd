//! What a name or a path tells by its spelling alone. Paths have forward slashes.

use descartes_core::evidence::Origin;
use descartes_plan::references::syntax;
pub(crate) use descartes_plan::references::syntax::words;

/// The extension of the file at `path`, or nothing.
pub(crate) fn extension(path: &str) -> &str {
    file_name(path).rsplit_once('.').map_or("", |(_, extension)| extension)
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// `a/b/c`, `a/b` and `a`.
pub(crate) fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::once(path).chain(path.rmatch_indices('/').map(move |(at, _)| &path[..at]))
}

/// `a/b/c`, `b/c` and `c`.
pub(crate) fn endings(path: &str) -> impl Iterator<Item = &str> {
    std::iter::once(path).chain(path.match_indices('/').map(move |(at, _)| &path[at + 1..]))
}

pub(crate) fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}

pub(crate) fn stem(path: &str) -> &str {
    let name = file_name(path);
    name.rsplit_once('.').map(|(stem, _)| stem).filter(|stem| !stem.is_empty()).unwrap_or(name)
}

/// Whether `text` ends with `end`, and not in the middle of a word: `web-api` does with `api`.
pub(crate) fn ends_with_word(text: &str, end: &str) -> bool {
    text.strip_suffix(end).is_some_and(|rest| !rest.ends_with(|c: char| c.is_ascii_alphanumeric()))
}

/// Only a real file's `cts` is TypeScript: in a plan, `Worker.cts` is more often a field.
pub(crate) fn is_source_extension(extension: &str) -> bool {
    syntax::is_source_extension(extension) || extension == "cts"
}

/// Whether the file is a program's, as against data, markup or a style sheet.
pub(crate) fn is_source(path: &str) -> bool {
    is_source_extension(extension(path))
}

/// Source code, less the shell scripts that only set things up.
pub(crate) fn is_program(path: &str) -> bool {
    is_source(path) && !matches!(extension(path), "sh" | "bash" | "ps1")
}

pub(crate) fn is_changelog(path: &str) -> bool {
    let name = file_name(path).to_ascii_lowercase();
    ["change", "history", "news", "release"].iter().any(|word| name.starts_with(word))
}

pub(crate) fn is_prose(path: &str) -> bool {
    let is_bare_note =
        !path.contains('.') && (is_changelog(path) || matches!(path, "PLAN" | "TODO" | "NOTES"));
    Origin::of(path) == Origin::Docs || is_bare_note
}

pub(crate) fn is_test(path: &str) -> bool {
    words(path).iter().any(|word| matches!(word.as_str(), "test" | "tests" | "spec"))
}

/// Names that belong to a language, its standard library or the system.
#[rustfmt::skip]
pub(crate) fn is_well_known(word: &str) -> bool {
    ["GITHUB_", "XDG_", "RUST_", "CARGO_", "NODE_", "PYTHON", "LC_", "AWS_", "DOCKER_", "GIT_"].iter().any(|prefix| word.starts_with(prefix))
        || (word.starts_with("__") && word.ends_with("__"))
        || matches!(word,
            "PATH" | "HOME" | "TMPDIR" | "NO_COLOR" | "EDITOR" | "help" | "version" | "setTimeout" | "setInterval"
            | "clearTimeout" | "clearInterval" | "structuredClone" | "parseInt" | "parseFloat" | "encodeURIComponent"
            | "addEventListener" | "querySelector" | "requestAnimationFrame" | "localStorage" | "AbortController"
            | "useState" | "useEffect" | "useMemo" | "useCallback" | "useRef" | "useContext" | "HashMap" | "HashSet"
            | "BTreeMap" | "BTreeSet" | "VecDeque" | "PathBuf" | "RwLock" | "OnceLock" | "LazyLock" | "FromStr"
            | "ValueError" | "TypeError" | "KeyError" | "RuntimeError" | "ImportError" | "ModuleNotFoundError"
            | "AttributeError" | "NotImplementedError" | "ArrayList" | "StringBuilder" | "ConcurrentHashMap"
            | "IllegalArgumentException" | "IllegalStateException" | "WaitGroup" | "lru_cache"
        )
}
