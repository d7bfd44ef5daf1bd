//! Reads a plan: what it names, and what it says of each name. Nothing here sees the repository.

mod additions;
mod blocks;
mod code;
mod cues;
mod deed;
mod markup;
mod mood;
mod name;
mod orders;
mod phrase;
mod placing;
mod prose;
mod shell;
mod stance;
mod steps;
pub mod syntax;
mod tokens;
mod tree;

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

pub use self::cues::Hedge;
pub use self::deed::{Deed, Order};
use self::name::Spelled;
pub use self::name::{Name, Runner, is_file_name, may_be_member};
pub use self::stance::Reliance;
use self::stance::Stance;
pub use self::steps::{Named, Step, StepForm, Task, Work};
use crate::ReferenceKind as Kind;

const MOST_CITED_LINES: usize = 16;

/// All that a plan says of one name.
pub struct Claim {
    /// What to look up.
    pub name: Name,
    /// What sort of thing it is.
    pub kind: Kind,
    /// The mention that relies on it most, and the first of those.
    pub mention: Mention,
    /// How far that mention counts on it.
    pub reliance: Reliance,
    /// The mention that cites the highest line of a file, and that line.
    pub citation: Option<(Mention, usize)>,
    /// The first few lines of a file that it cites.
    pub cited_lines: Vec<usize>,
    /// The plan creates it.
    pub is_created: bool,
    /// The plan alters, moves or removes it, or adds to it.
    pub is_changed: bool,
    /// It opens a list item, a row or a heading, as a term does that is then explained.
    pub is_term: bool,
    /// The first mention that creates it in words that say it is not there yet.
    pub called_new: Option<Mention>,
    /// The most that a hedged mention expects of it.
    pub supposition: Option<Hedge>,
    /// Some mention could mean that the plan creates it.
    pub may_be_created: bool,
    /// The plan says that there is no such thing.
    pub is_denied: bool,
    /// The plan says that it is there more than once.
    pub is_called_duplicate: bool,
    /// It stands between backticks at least once.
    pub is_quoted: bool,
    /// The file in which the plan places a key, a variable or a constant.
    pub home: Option<String>,
    /// The first mention that says which file defines it.
    pub placement: Option<Placement>,
    /// The plan takes something from this file.
    pub is_drawn_on: bool,
    /// It first comes up as the place of something, under a verb that is unknown or left out:
    /// "Order model in X", "factor the loop out into X". That step may well create it.
    pub is_introduced: bool,
    /// It is called on some value, whose type may be a library's.
    pub has_receiver: bool,
}

/// One place where a plan has a name.
#[derive(Clone)]
pub struct Mention {
    /// The name, as it stands there.
    pub written: String,
    /// The plan's line, from 1.
    pub line: usize,
}

/// "`parse` in `src/cli.rs`".
pub struct Placement {
    /// The file, as written.
    pub file: String,
    /// Where the plan says so.
    pub mention: Mention,
}

impl Claim {
    /// Whether the plan thinks, without being sure, that the name is there.
    pub fn is_supposed(&self) -> bool {
        self.supposition >= Some(Hedge::Guess) && !self.is_denied
    }

    /// Whether a step would fail without the name. No denial elsewhere in the plan changes that.
    pub fn is_needed(&self) -> bool {
        self.reliance == Reliance::Asserts
            || (self.reliance >= Reliance::Leans && !self.may_be_created)
    }
}

/// What a plan names, in its prose and in its code.
#[derive(Default)]
pub struct Plan {
    /// One for each name, in order of first mention.
    pub claims: Vec<Claim>,
    /// Its steps, in order.
    pub steps: Vec<Step>,
    /// The functions, types and constants that its code declares, each with its first line.
    pub declared: FxHashMap<String, usize>,
    /// Those of them that it shows as the shape of what it assumes to exist.
    pub assumed: FxHashSet<String>,
    /// The flags that its commands give to other programs.
    pub foreign_flags: FxHashSet<String>,
    /// What opens a line of its code and is given a value: keys, targets and dependencies.
    pub keys: FxHashSet<String>,
    /// Every word, flag and file name in its code, commands aside.
    pub shown: FxHashSet<String>,
    /// Those of them that it has other than in a call, and so may declare.
    pub uncalled: FxHashSet<String>,
    /// Every word of the pieces of code in its prose that are more than a name.
    pub in_snippets: FxHashSet<String>,
    /// The fields and keys in the snippets that its prose adds.
    pub added: FxHashSet<String>,
    /// The paths that it creates in a pattern or a drawn tree.
    pub made: Vec<String>,
    /// The paths that it gives outside the repository, or under a placeholder.
    pub elsewhere: Vec<String>,
    /// What it has a generator make, in lower case, which the generator turns into paths.
    pub generated: FxHashSet<String>,
    modules: OnceLock<FxHashSet<String>>,
}

impl Plan {
    /// Reads any text. An absolute path under `root` is read as a path from there.
    pub fn read(text: &str, root: Option<&str>) -> Self {
        let mut text = markup::to_markdown(text);
        if let Some(root) = root {
            text = blocks::without_root(&text, root);
        }
        let line_ends: Vec<_> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
        let mut reader = Reader {
            plan: Self::default(),
            text: &text,
            line_ends: &line_ends,
            places: FxHashMap::default(),
            leads: prose::Leads::default(),
        };
        blocks::blocks(&text).iter().for_each(|block| reader.read(block));
        reader.plan
    }

    /// Each claim that is about a path, with that path.
    pub fn paths(&self) -> impl Iterator<Item = (&Claim, &str)> + Clone {
        self.claims.iter().filter_map(|claim| match &claim.name {
            Name::Path(path) => Some((claim, path.as_str())),
            _ => None,
        })
    }

    /// The paths that it creates, or may.
    pub fn new_paths(&self) -> impl Iterator<Item = &str> {
        let named = self.paths().filter(|(claim, _)| claim.is_created || claim.may_be_created);
        named.map(|(_, path)| path).chain(self.made.iter().map(String::as_str))
    }

    /// Whether it may create a file or a folder that gives code this name, as `util/Dates.java` does
    /// `util` and `Dates`.
    pub fn makes_module(&self, name: &str) -> bool {
        let modules = || {
            self.new_paths().flat_map(|path| path.split(['/', '.'])).map(str::to_owned).collect()
        };
        self.modules.get_or_init(modules).contains(name)
    }

    /// Takes what another part of the same plan creates as created here too.
    pub fn learn_from(&mut self, part: Self) {
        for claim in part.claims.into_iter().filter(|it| it.is_created || it.may_be_created) {
            match claim.name {
                Name::Path(path) => self.made.push(path),
                Name::Symbol { word, .. }
                | Name::Flag(word)
                | Name::Script(_, word)
                | Name::Dependency { package: word, .. } => _ = self.added.insert(word),
            }
        }
        self.made.extend(part.made);
        self.added.extend(part.added.into_iter().chain(part.declared.into_keys()));
        self.keys.extend(part.keys);
        self.generated.extend(part.generated);
    }
}

struct Reader<'a> {
    plan: Plan,
    text: &'a str,
    line_ends: &'a [usize],
    /// Where each name is in `plan.claims`.
    places: FxHashMap<Name, usize>,
    leads: prose::Leads,
}

impl Reader<'_> {
    fn line_at(&self, offset: usize) -> usize {
        self.line_ends.partition_point(|&end| end < offset) + 1
    }

    fn note(
        &mut self,
        spelled: Spelled<'_>,
        offset: usize,
        stance: Stance,
        is_quoted: bool,
    ) -> &mut Claim {
        let Spelled { name, kind, written, cited_line } = spelled;
        let line = self.line_at(offset);
        let mention = || Mention { written: written.to_owned(), line };
        let reliance =
            if let Stance::Relies(reliance) = stance { reliance } else { Reliance::Hedged };
        let claims = &mut self.plan.claims;
        let place = *self.places.entry(name).or_insert_with_key(|name| {
            claims.push(Claim {
                name: name.clone(),
                kind,
                mention: mention(),
                reliance,
                citation: None,
                cited_lines: Vec::new(),
                is_created: false,
                is_changed: false,
                is_term: false,
                called_new: None,
                supposition: None,
                may_be_created: false,
                is_denied: false,
                is_called_duplicate: false,
                is_quoted,
                home: None,
                placement: None,
                is_drawn_on: false,
                is_introduced: false,
                has_receiver: false,
            });
            claims.len() - 1
        });
        self.add_to_step(place, line, stance);
        let claim = &mut self.plan.claims[place];
        if reliance > claim.reliance {
            (claim.reliance, claim.mention) = (reliance, mention());
        }
        claim.cited_lines.extend(cited_line.filter(|_| claim.cited_lines.len() < MOST_CITED_LINES));
        if cited_line > claim.citation.as_ref().map(|&(_, cited)| cited) {
            claim.citation = cited_line.map(|cited| (mention(), cited));
        }
        if matches!(claim.kind, Kind::Symbol | Kind::Constant | Kind::Type) && kind != Kind::Symbol
        {
            claim.kind = kind;
        }
        claim.is_created |= stance == Stance::Creates;
        claim.may_be_created |= stance == Stance::MayCreate;
        claim.is_denied |= stance == Stance::Denies;
        claim.is_quoted |= is_quoted;
        claim
    }
}
