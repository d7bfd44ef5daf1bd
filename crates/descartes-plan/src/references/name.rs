//! Tells what a piece of code in a plan names, by its shape.

use super::syntax::{self, is_identifier};
use crate::ReferenceKind as Kind;

pub(super) const LONGEST_NAME: usize = 200;
/// The files that go without an extension.
const WHOLE_NAMES: [&str; 7] =
    ["Makefile", "Dockerfile", "Justfile", "justfile", "Gemfile", "Rakefile", "LICENSE"];

/// Something that a plan names, in the form by which it is looked up.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Name {
    /// With forward slashes, and no slash at its end.
    Path(String),
    /// A name in code or in configuration.
    Symbol {
        /// The modules, types or tables written before it, outermost first.
        owners: Vec<String>,
        /// The name itself.
        word: String,
    },
    /// Without its dashes.
    Flag(String),
    /// A script, a target or a recipe.
    Script(Runner, String),
    /// A package.
    Dependency {
        /// Its name.
        package: String,
        /// The numbers of its version, if the plan gives one.
        version: Option<String>,
    },
}

/// What runs a script.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Runner {
    /// npm, or another that reads `package.json`.
    Package,
    /// `make`.
    Make,
    /// `just`.
    Just,
    /// The plan says "script" or "target", and not whose.
    Any,
}

/// A name as it stands in the plan.
pub(super) struct Spelled<'a> {
    pub(super) name: Name,
    pub(super) kind: Kind,
    pub(super) written: &'a str,
    /// The first line that a path cites.
    pub(super) cited_line: Option<usize>,
}

impl<'a> Spelled<'a> {
    pub(super) fn new(name: Name, kind: Kind, written: &'a str) -> Self {
        Self { name, kind, written, cited_line: None }
    }
}

/// `noun` is what the plan calls it, as in "the `x` helper".
pub(super) fn parse(text: &str, noun: Option<Kind>) -> Option<Spelled<'_>> {
    if text.contains("://") || text.contains('\n') {
        return None;
    }
    flag(text).or_else(|| path(text, noun)).or_else(|| symbol(text, noun))
}

pub(super) fn flag(text: &str) -> Option<Spelled<'_>> {
    let written = text.split(['=', ' ']).next()?;
    let word = written.strip_prefix("--")?;
    let is_flag = word.starts_with(|c: char| c.is_ascii_alphabetic())
        && (2..=LONGEST_NAME).contains(&word.len())
        && !word.ends_with('-')
        && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    is_flag.then(|| Spelled::new(Name::Flag(word.to_owned()), Kind::Flag, written))
}

pub(super) fn path(text: &str, noun: Option<Kind>) -> Option<Spelled<'_>> {
    let (named, place) = text.split_at(text.find([':', '#']).unwrap_or(text.len()));
    let digits = place.trim_start_matches([':', '#', 'L', '~']);
    let cited_line = digits.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok();
    let slashed = named.replace('\\', "/");
    let path = slashed.trim_start_matches("./");
    let path = path.strip_prefix('@').filter(|path| is_file_name(path)).unwrap_or(path);
    let is_folder = path.ends_with('/');
    let path = path.trim_end_matches('/');

    let is_elsewhere = path.starts_with(['/', '~', '@', '-'])
        || place.starts_with(":/")
        || place.starts_with(":\\");
    let is_pattern = path
        .contains(['*', '?', '<', '>', '{', '}', '$', '%', '|', '"', '\'', '=', ',', '…', '`'])
        || path.replace("[...", "").contains("..")
        || ["//", "YYYY", "XXX", "NNN", "path/to/", " /", "/ ", " -"]
            .iter()
            .any(|mark| path.contains(mark));
    let first = path.split('/').next()?;
    let is_host = path.contains('/')
        && [".com", ".org", ".io", ".net", ".dev", ".in", ".ai"]
            .iter()
            .any(|end| first.ends_with(end));
    let is_file = is_file_name(path);
    let is_called = path.contains('(') && !path.contains("/(");
    let is_path = is_file
        || is_folder
        || path.contains('/')
        || (noun == Some(Kind::Path) && path.starts_with('.'));
    let is_phrase = path.contains(' ') && !is_file && !is_folder;
    if path.len() < 2
        || path.len() > LONGEST_NAME
        || is_elsewhere
        || is_pattern
        || is_host
        || is_called
        || is_phrase
        || !is_path
    {
        return None;
    }
    let written = if cited_line.is_some() { text } else { named };
    Some(Spelled { cited_line, ..Spelled::new(Name::Path(path.to_owned()), Kind::Path, written) })
}

/// The file and the name in `cart.py::total`, `cart.rs:total()` or `cart.js#total`.
pub(super) fn member_of_file(text: &str) -> Option<(&str, Spelled<'_>)> {
    let (file, member) = text.split_once([':', '#'])?;
    let is_source = syntax::is_source_extension(file.rsplit_once('.')?.1);
    let member = member.trim_start_matches(':');
    let is_line = member.starts_with('L') && member[1..].starts_with(|c: char| c.is_ascii_digit());
    let member = symbol(member, None).filter(|_| is_source && !is_line)?;
    Some((file.trim_start_matches("./"), member))
}

/// Whether the last part of `path` is shaped like the name of a file.
pub fn is_file_name(path: &str) -> bool {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    let Some((stem, extension)) = name.rsplit_once('.') else {
        return WHOLE_NAMES.contains(&name);
    };
    let is_product = extension == "js"
        && matches!(
            stem.to_lowercase().as_str(),
            "node" | "next" | "vue" | "nuxt" | "react" | "three" | "d3" | "express" | "chart"
        );
    if stem.is_empty() {
        return extension.ends_with("ignore")
            || extension.ends_with("rc")
            || matches!(extension, "env" | "gitattributes" | "editorconfig");
    }
    let is_bare = name.len() == path.len();
    let is_member = is_bare
        && matches!(
            stem,
            "self" | "this" | "res" | "resp" | "response" | "req" | "console" | "process"
        );
    !is_product
        && !is_member
        && (syntax::is_source_extension(extension) || syntax::is_data_extension(extension))
}

/// The files of `a.md/b.md`, which is no path.
pub(super) fn several_files(text: &str) -> Option<impl Iterator<Item = &str>> {
    let files = text.split('/');
    (text.contains('/') && files.clone().all(is_file_name)).then_some(files)
}

/// Whether a call is written with the types of its parameters or of its result.
pub(super) fn is_signature(text: &str) -> bool {
    let Some((parameters, result)) =
        text.split_once('(').and_then(|(_, rest)| rest.split_once(')'))
    else {
        return false;
    };
    result.starts_with([' ', ':'])
        || parameters.split(", ").any(|it| it.contains(' ') && !it.contains(['"', '\'', '=', '{']))
}

/// Whether what is shaped like a file's name could as well be a property, as `query.sql` could.
pub fn may_be_member(text: &str) -> bool {
    text.split_once('.').is_some_and(|(owner, member)| {
        is_identifier(owner)
            && matches!(
                member,
                "sql" | "json" | "html" | "css" | "xml" | "csv" | "lock" | "sum" | "proto"
            )
    })
}

pub(super) fn symbol(text: &str, noun: Option<Kind>) -> Option<Spelled<'_>> {
    let declared = syntax::declared_name(text)
        .filter(|_| text.split(' ').next().is_some_and(syntax::opens_declaration));
    let is_variable = text.starts_with('$') || text.starts_with("process.env.");
    let start = match declared {
        Some(name) => &text[text.find(&format!(" {name}"))? + 1..],
        None => {
            text.trim_start_matches("process.env.").trim_start_matches(['$', '{', '&', '.', '@'])
        }
    };
    let is_key = noun == Some(Kind::ConfigKey);
    let is_part = |c: char| syntax::is_word_char(c) || ".:#".contains(c) || (c == '-' && is_key);
    let qualified =
        start[..start.find(|c| !is_part(c)).unwrap_or(start.len())].trim_end_matches([':', '.']);
    let rest = &start[qualified.len()..];
    let is_call = rest.starts_with('(') || rest.starts_with("!(");
    let is_whole =
        matches!(rest, "" | "}" | "!" | "?" | "[]" | ":") || is_call || declared.is_some();
    let has_value =
        rest.trim_start().starts_with('=') || rest.trim_start_matches(['?', '!']).starts_with(": ");
    let is_generic = rest.starts_with('<') && qualified.starts_with(char::is_uppercase);
    if !(is_whole || has_value || is_generic) || qualified.len() > LONGEST_NAME {
        return None;
    }
    let mut owners: Vec<_> =
        qualified.replace("::", ".").split(['.', '#']).map(str::to_owned).collect();
    if !owners.iter().all(|part| is_identifier(&part.replace('-', "_"))) {
        return None;
    }
    let word = owners
        .pop()
        .filter(|word| word.len() >= 3 && !word.ends_with('_') || word.starts_with("__"))?;
    let is_shouted = !word.contains(char::is_lowercase);
    let kind = match noun {
        _ if is_call => Kind::Function,
        _ if is_shouted && (is_variable || noun == Some(Kind::EnvVar) || rest.starts_with('=')) => {
            Kind::EnvVar
        }
        _ if is_shouted => Kind::Constant,
        Some(kind @ (Kind::Function | Kind::ConfigKey)) => kind,
        _ if word.starts_with(char::is_uppercase) => Kind::Type,
        _ => Kind::Symbol,
    };
    let written = if rest == "()" { start } else { qualified };
    Some(Spelled::new(Name::Symbol { owners, word }, kind, written))
}

/// A package, as in `serde`, `react@18.2` or `requests==2.31`. `version` stands after it in the prose.
pub(super) fn dependency<'a>(text: &'a str, version: Option<&str>) -> Option<Spelled<'a>> {
    let end = text
        .char_indices()
        .skip(1)
        .find(|(_, c)| "@=<>~^ [".contains(*c))
        .map_or(text.len(), |(at, _)| at);
    let (package, rest) = text.split_at(end);
    let is_package = package.starts_with(|c: char| c.is_ascii_alphabetic() || c == '@')
        && package.len() <= LONGEST_NAME
        && package.chars().all(|c| c.is_ascii_alphanumeric() || "@/._-".contains(c));
    let pinned = self::version(rest.trim_matches(['@', '=', ' ', '"', '^', '~']));
    let version = pinned.or(version).map(str::to_owned);
    let name = Name::Dependency { package: package.to_owned(), version };
    is_package.then(|| {
        Spelled::new(name, Kind::Dependency, if pinned.is_some() { text } else { package })
    })
}

/// The numbers of `1.2`, `v1.2.3` or `1.x`.
pub(super) fn version(text: &str) -> Option<&str> {
    let numbers = text.strip_prefix('v').unwrap_or(text).trim_end_matches(".x");
    let is_version = numbers.split('.').all(|part| part.parse::<u32>().is_ok());
    is_version.then_some(numbers)
}
