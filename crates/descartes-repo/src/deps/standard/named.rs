//! Which standard modules a text is about.

use std::collections::BTreeSet;
use std::path::Path;

use super::Language;
use crate::deps::{Dependencies, Installed, Unavailable};
use crate::disk::{self, children};

/// A question that names more modules than this is not about each of them.
const MOST_MODULES: usize = 4;

impl Dependencies<'_> {
    /// Each library, narrowed to the modules that `text` writes as code.
    pub(in crate::deps) fn standard_in(&self, text: &str) -> Vec<Result<Installed, Unavailable>> {
        let libraries = self.spoken.iter().filter_map(|spoken| {
            let language = spoken.language;
            let mut seen = BTreeSet::new();
            let names = code(text).filter_map(|word| module_name(language, word));
            let names: Vec<_> = names.filter(|name| seen.insert(*name)).collect();
            names.first()?;
            let library = match self.library(spoken) {
                Ok(library) => library,
                Err(why) => {
                    let matters = names.iter().any(|name| is_well_known(language, name));
                    return matters.then_some(Err(why));
                }
            };
            let modules = names.iter().map(|name| paths_of(language, &library.root, name));
            let modules = modules.filter(|paths| !paths.is_empty()).take(MOST_MODULES);
            let paths: Vec<_> = modules.flatten().collect();
            (!paths.is_empty()).then(|| Ok(library.narrowed(language, paths)))
        });
        libraries.collect()
    }
}

/// The words that have parts, as `os.replace` and `net/http` do, or that stand in backticks.
fn code(text: &str) -> impl Iterator<Item = &str> {
    let is_break = |c: char| !c.is_ascii_alphanumeric() && !"_.:/-".contains(c);
    text.split_inclusive(is_break).filter_map(move |piece| {
        let word = piece.trim_end_matches(is_break).trim_matches(['.', ':']);
        let is_file = word.rsplit_once('.').is_some_and(|(_, end)| {
            matches!(end, "md" | "txt" | "json" | "toml" | "yaml" | "yml" | "com" | "org")
                || Language::ALL.iter().any(|language| language.is_source(word))
        });
        (!is_file && (piece.ends_with('`') || word.contains(['.', ':', '/']))).then_some(word)
    })
}

/// The module that `word` would be in, if it is written as this language writes one.
fn module_name(language: Language, word: &str) -> Option<&str> {
    let (owner, member) = word.split_once('.').unwrap_or((word, ""));
    let name = match language {
        Language::Rust => {
            let (top, rest) = word.split_once("::")?;
            matches!(top, "std" | "core" | "alloc").then_some(rest.split("::").next()?)?
        }
        Language::Python if word.starts_with("os.path") => "os.path",
        Language::Python => Some(owner).filter(|name| !name.contains('/'))?,
        // Go exports only what starts with a capital.
        Language::Go => Some(owner).filter(|_| !member.starts_with(char::is_lowercase))?,
        Language::Node => owner.strip_prefix("node:").unwrap_or(owner),
        Language::TypeScript => declaration_of(owner)?,
    };
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "_/.".contains(c);
    (name.starts_with(char::is_lowercase) && name.chars().all(is_plain)).then_some(name)
}

/// How the names of the files start in which TypeScript declares a global.
#[rustfmt::skip]
fn declaration_of(global: &str) -> Option<&'static str> {
    match global {
        "Array" | "ArrayBuffer" | "BigInt" | "Date" | "Error" | "Intl" | "Iterator" | "JSON" | "Map" | "Math"
        | "Number" | "Object" | "Promise" | "Proxy" | "Reflect" | "RegExp" | "Set" | "String" | "Symbol"
        | "WeakMap" | "WeakRef" | "WeakSet" => Some("es"),
        "AbortController" | "AbortSignal" | "URL" | "URLSearchParams" | "document" | "localStorage"
        | "navigator" | "window" => Some("dom"),
        _ => None,
    }
}

/// With no source to ask, only these names are worth a warning.
#[rustfmt::skip]
fn is_well_known(language: Language, name: &str) -> bool {
    let top = name.split(['/', '.']).next().unwrap_or(name);
    match language {
        Language::Rust | Language::TypeScript => true,
        Language::Python => matches!(top,
            "asyncio" | "collections" | "concurrent" | "contextlib" | "dataclasses" | "datetime" | "functools"
            | "json" | "logging" | "multiprocessing" | "os" | "pathlib" | "re" | "shutil" | "sqlite3"
            | "subprocess" | "tempfile" | "threading" | "typing" | "urllib"
        ),
        Language::Go => matches!(top,
            "bufio" | "context" | "encoding" | "errors" | "fmt" | "http" | "io" | "net" | "os" | "slices"
            | "strconv" | "strings" | "sync" | "time"
        ),
        Language::Node => matches!(top, "child_process" | "fs" | "worker_threads" | "zlib"),
    }
}

fn paths_of(language: Language, root: &Path, name: &str) -> Vec<String> {
    let paths = language.module(root, name);
    if !paths.is_empty() || language != Language::Go || name.contains('/') {
        return paths;
    }
    // Code calls `net/http` just `http`.
    let parents = children(root).into_iter().filter(|parent| parent.join(name).is_dir());
    let parents = parents.filter_map(|parent| disk::name(&parent).map(str::to_owned));
    let parents = parents.filter(|parent| parent != "internal");
    parents.flat_map(|parent| language.module(root, &format!("{parent}/{name}"))).collect()
}
