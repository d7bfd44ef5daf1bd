//! Weighs the files and folders that a plan names.

use std::cmp::Reverse;
use std::sync::OnceLock;

use descartes_core::evidence::{Presence, Reference};
use descartes_plan::references::{Claim, Reliance, is_file_name, may_be_member};
use rustc_hash::FxHashSet;

use super::findings::Findings;
use crate::facts::Facts;
use crate::similar::{self, Lexicon, Likeness};
use crate::spelling::{
    ancestors, endings, ends_with_word, extension, file_name, is_prose, is_source, is_test, parent,
    stem,
};
use crate::survey::needles;

/// A plan that gets more files than this wrong is unlikely to have mistyped them.
const FEW_SLIPS: usize = 3;

pub(super) struct Paths<'a> {
    facts: Facts<'a>,
    /// The paths that the plan creates.
    created: FxHashSet<&'a str>,
    /// Their folders, and the endings of both.
    implied: FxHashSet<&'a str>,
    /// The endings of the paths that it may create.
    maybe_created: FxHashSet<&'a str>,
    /// The endings of its paths that lead out of the repository.
    elsewhere: FxHashSet<&'a str>,
    /// Every path in the plan.
    named: FxHashSet<&'a str>,
    /// Most of the files that it names with no verb are absent, so it lists what is to be made.
    lists_new_files: bool,
    /// How many real paths each of the plan's may be compared with.
    allowance: usize,
    stems: OnceLock<Lexicon<&'a str>>,
}

impl<'a> Paths<'a> {
    pub(super) fn new(facts: Facts<'a>) -> Self {
        let paths = facts.plan.paths();
        let created = paths.clone().filter(|(claim, _)| claim.is_created).map(|(_, path)| path);
        let created: FxHashSet<_> =
            created.chain(facts.plan.made.iter().map(String::as_str)).collect();
        let implied = endings_of(created.iter().flat_map(|path| ancestors(path).take(8)));
        let listed = paths.clone().filter(|(claim, path)| {
            claim.reliance == Reliance::Named && !created.contains(path) && is_file_name(path)
        });
        let absent = listed.clone().filter(|(_, path)| facts.layout.locate(path).is_none()).count();
        let named: FxHashSet<_> = paths.map(|(_, path)| path).collect();
        Self {
            facts,
            lists_new_files: absent > FEW_SLIPS && 2 * absent > listed.count(),
            created,
            implied,
            maybe_created: endings_of(facts.plan.new_paths()),
            elsewhere: endings_of(facts.plan.elsewhere.iter().map(String::as_str)),
            allowance: similar::allowance(named.len()),
            named,
            stems: OnceLock::new(),
        }
    }

    pub(super) fn judge(&self, claim: &Claim, path: &str) -> Option<Reference> {
        let Facts { layout, survey, plan, .. } = self.facts;
        if claim.reliance == Reliance::Incidental {
            return None;
        }
        if let Some(real) = self.locate(path).filter(|real| !claim.is_created || *real == path) {
            return Some(self.found(claim, path, real));
        }
        if self.is_created(path) {
            return Some(claim.planned());
        }
        let is_import = claim.is_drawn_on || claim.mention.written.starts_with("./");
        if is_import && let Some(real) = self.typescript_source(path) {
            return Some(claim.found(format!("compiled from {real}")));
        }
        if let Some(real) = self.shortened(path) {
            return Some(claim.found(format!("at {real}")));
        }
        if let Some(gap) = layout.gap_above(path).filter(|_| claim.reliance >= Reliance::Leans) {
            return Some(claim.unsure(format!("it would be in what was not read: {gap}"), None));
        }
        if layout.hides(path) || self.elsewhere.contains(path) {
            return None;
        }
        if layout.is_folder(path) {
            return Some(claim.found("an empty folder"));
        }
        let trace = survey.trace(needles::of_path(path));
        if let Some(place) = trace.in_context() {
            return Some(claim.found(place.describe()));
        }

        let is_source = is_source(path);
        let top = path.split_once('/').map(|(top, _)| top);
        let is_rooted =
            top.is_some_and(|top| !layout.named(top).is_empty() || is_usual_folder(top));
        let is_file = is_file_name(path) || (is_rooted && !extension(path).is_empty());
        let guess = self.suggest(path);
        // A plan that names both knows that they are two.
        let likeness =
            guess.filter(|(real, _)| !self.named.contains(real)).map(|(_, likeness)| likeness);
        let suggestion = guess.map(|(real, _)| real.to_owned());
        if !is_file && !is_rooted && (likeness < Some(Likeness::Near) || top.is_some()) {
            return None;
        }
        let is_made_by_code = (!is_source || (may_be_member(path) && guess.is_none()))
            && (!is_rooted || (guess.is_none() && claim.reliance < Reliance::Edits));
        if let Some(place) = trace.best().filter(|_| is_made_by_code) {
            return Some(claim.found(format!("not a file here, but {}", place.describe())));
        }

        let is_ours = is_rooted
            || (top.is_none()
                && (is_source
                    || likeness.is_some()
                    || (claim.is_quoted && extension(path) == "md")));
        let is_in_new_folder =
            self.implied.contains(parent(path)) && layout.locate(parent(path)).is_none();
        let may_be_created = self.maybe_created.contains(path);
        let may_be_new = may_be_created
            || is_in_new_folder
            || (self.lists_new_files && claim.reliance == Reliance::Named)
            || (plan.shown.contains(file_name(path)) && likeness < Some(Likeness::Near));
        let is_supplier = claim.is_drawn_on && is_source && layout.locate(parent(path)).is_some();
        let is_relied_on = match claim.reliance {
            // Plans move, and speak of one another, and no build fails for it.
            _ if layout.tree.is_some_and(|tree| tree.is_plan(path)) => false,
            _ if self.is_generated(path) && claim.citation.is_none() => false,
            Reliance::Asserts => true,
            _ if claim.is_introduced && likeness < Some(Likeness::Near) => false,
            Reliance::Edits if may_be_created || is_in_new_folder => {
                likeness == Some(Likeness::Close)
            }
            Reliance::Edits => true,
            // Plans add to tests and pages that they have yet to make, and point to pages elsewhere.
            _ if may_be_new || is_test(path) || is_prose(path) || !is_file => false,
            Reliance::Calls => is_source || likeness.is_some(),
            Reliance::Leans | Reliance::Adopts => is_supplier || likeness >= Some(Likeness::Near),
            Reliance::Named => likeness == Some(Likeness::Close),
            Reliance::Hedged | Reliance::Incidental => false,
        };
        let why = if is_file { "no such file" } else { "no such file or folder" };
        if is_ours && is_relied_on {
            Some(claim.missing(why, suggestion, Some(layout.proof(path))))
        } else if may_be_new
            && likeness < Some(Likeness::Near)
            && (claim.reliance < Reliance::Calls || !path.contains('/'))
        {
            Some(claim.finding(Presence::Planned, "the plan seems to create it"))
        } else {
            let is_telling = likeness.is_some()
                || (claim.reliance >= Reliance::Leans && (is_ours || is_source))
                || (is_rooted && is_file && claim.reliance == Reliance::Named)
                || (is_file && (is_ours || is_source) && claim.is_supposed());
            is_telling
                .then(|| claim.unsure(format!("{why}; it may be new or elsewhere"), suggestion))
        }
    }

    /// The file that a path names with folders left out or cut short, as `config/load.rs` names
    /// `crates/shop-config/src/load.rs`. A path from the root is taken at its word.
    fn shortened(&self, path: &str) -> Option<&'a str> {
        let layout = self.facts.layout;
        let (top, _) = path.split_once('/')?;
        if layout.locate(top) == Some(top) || is_usual_folder(top) {
            return None;
        }
        let is_long_for = |real: &&&str| {
            let mut folders = parent(real).split('/');
            parent(path).split('/').all(|short| folders.any(|it| ends_with_word(it, short)))
        };
        let namesakes = layout.named(file_name(path)).iter();
        namesakes.take(self.allowance).find(is_long_for).copied()
    }

    fn locate(&self, path: &str) -> Option<&'a str> {
        let layout = self.facts.layout;
        let in_root = || {
            let (top, rest) = path.split_once('/')?;
            layout.locate(rest).filter(|_| layout.tree.is_some_and(|tree| tree.root.ends_with(top)))
        };
        let without_extension = || {
            let mut files = layout.with_stem(file_name(path)).iter().copied().take(self.allowance);
            files.find(|real| path.contains('/') && ends_with_word(parent(real), parent(path)))
        };
        let with_other_accents = || {
            let paths = layout.listing.files.iter().map(|file| file.path.as_str());
            let mut accented = paths.filter(|real| !real.is_ascii()).take(self.allowance);
            accented.find(|real| endings(real).any(|real| differs_by_composition(path, real)))
        };
        // Without backticks, only the part of a path after its last space is read.
        let with_spaces = || {
            let mut spaced = layout.with_spaces.iter().copied();
            spaced.find(|real| real.strip_suffix(path).is_some_and(|start| start.ends_with(' ')))
        };
        (layout.locate(path).or_else(in_root).or_else(without_extension))
            .or_else(|| with_spaces().filter(|real| self.has_last_words(real, path)))
            .or_else(|| if path.is_ascii() { None } else { with_other_accents() })
    }

    /// Whether the plan has `path` after the word that stands before it in `real`.
    fn has_last_words(&self, real: &str, path: &str) -> bool {
        let start = real[..real.len() - path.len()].trim_end();
        let word = start.rsplit([' ', '/']).next().unwrap_or(start);
        self.facts.text.contains(&format!("{word} {path}"))
    }

    /// TypeScript imports a module by the name that it has once compiled.
    fn typescript_source(&self, path: &str) -> Option<&'a str> {
        let (module, compiled) = path.rsplit_once('.')?;
        let extensions: &[&str] = match compiled {
            "js" | "jsx" => &["ts", "tsx", "d.ts"],
            "mjs" => &["mts"],
            "cjs" => &["cts"],
            _ => return None,
        };
        extensions.iter().find_map(|source| self.facts.layout.locate(&format!("{module}.{source}")))
    }

    fn found(&self, claim: &Claim, path: &str, real: &str) -> Reference {
        let layout = self.facts.layout;
        let is_only = path == real || layout.named(file_name(path)).len() == 1;
        if let Some(mention) = claim.called_new.as_ref().filter(|_| layout.file(real).is_some()) {
            return claim.unsure_at(mention, "the plan creates it, but it exists already");
        }
        // A line just past the end marks where to add, and earlier steps may lengthen the file.
        if let Some((mention, cited)) =
            claim.citation.as_ref().filter(|_| is_only && !claim.is_created)
            && let Some(lines) = layout.line_count(real).filter(|lines| *cited > lines + 1)
        {
            return claim.unsure_at(mention, format!("{real} ends at line {lines}"));
        }
        claim.found(format!("at {real}"))
    }

    /// Whether a generator that the plan runs, or the build, would make the file.
    fn is_generated(&self, path: &str) -> bool {
        let is_ordered = |name: &str| self.facts.plan.generated.contains(&name.to_lowercase());
        let marks = [".pb.", "_pb2", ".gen.", "_gen.", ".g.", "generated"];
        is_ordered(stem(path))
            || is_ordered(file_name(parent(path)))
            || marks.iter().any(|mark| path.contains(mark))
    }

    fn is_created(&self, path: &str) -> bool {
        let is_new =
            |path: &str| self.created.contains(path) && self.facts.layout.locate(path).is_none();
        self.implied.contains(path) || endings(path).any(is_new) || ancestors(path).any(is_new)
    }

    /// The file that has moved, or whose name or extension is nearly this.
    fn suggest(&self, path: &str) -> Option<(&'a str, Likeness)> {
        let layout = self.facts.layout;
        let nearest = |paths: &[&'a str], admits: &dyn Fn(&str) -> bool| {
            let paths = paths.iter().copied().take(self.allowance).filter(|real| admits(real));
            paths.max_by_key(|real| (shared_parts(path, real), Reverse(real.len()), Reverse(*real)))
        };
        let has_like_folder = |real: &str| {
            similar::likeness(file_name(parent(path)), file_name(parent(real)))
                >= Some(Likeness::Near)
        };
        let moved = nearest(layout.named(file_name(path)), &|real| {
            let is_copy =
                !is_generic(stem(path)) || has_like_folder(real) || shared_parts(path, real) >= 3;
            is_copy && !layout.tree.is_some_and(|tree| tree.is_plan(real))
        });
        let is_alike = |real: &str| extension(real) == extension(path);
        let sibling = || {
            let folder = layout.locate(parent(path)).unwrap_or(parent(path));
            let siblings = layout.inside(folder).iter().copied().take(self.allowance);
            let siblings = siblings.filter(|real| is_alike(real) || stem(real) == stem(path));
            similar::likest(stem(path), siblings.map(|real| (real, stem(real))))
        };
        let elsewhere = || {
            let stems = self.stems.get_or_init(|| {
                Lexicon::for_names(self.named.iter().map(|path| stem(path))).with(layout.stems())
            });
            let in_reach = |stem: &str| nearest(layout.with_stem(stem), &is_alike);
            let (stem, likeness) = stems.likest(stem(path), |stem| in_reach(stem).is_some())?;
            Some((in_reach(stem)?, likeness))
        };
        match (sibling(), moved) {
            (Some(close @ (_, Likeness::Close)), None) => Some(close),
            (_, Some(moved)) => Some((moved, Likeness::Close)),
            (sibling, None) if path.contains('/') => sibling,
            (sibling, None) => {
                elsewhere().into_iter().chain(sibling).max_by_key(|&(_, likeness)| likeness)
            }
        }
    }
}

fn endings_of<'a>(paths: impl Iterator<Item = &'a str>) -> FxHashSet<&'a str> {
    paths.flat_map(|path| endings(path).take(12)).collect()
}

fn shared_parts(a: &str, b: &str) -> usize {
    a.split('/').take(16).filter(|part| b.split('/').any(|other| other == *part)).count()
}

/// Whether one spells with combining accents what the other spells with accented letters.
fn differs_by_composition(a: &str, b: &str) -> bool {
    let is_accent = |c: char| matches!(c, '\u{300}'..='\u{36f}');
    let (apart, joined) = if a.contains(is_accent) { (a, b) } else { (b, a) };
    let mut apart = apart.chars().peekable();
    joined.chars().all(|letter| {
        let base = apart.next();
        let accents = std::iter::from_fn(|| apart.next_if(|&c| is_accent(c))).count();
        if accents > 0 { !letter.is_ascii() } else { base == Some(letter) }
    }) && apart.next().is_none()
}

/// Many files have such a name, so it does not say which is meant.
#[rustfmt::skip]
fn is_generic(stem: &str) -> bool {
    matches!(stem,
        "mod" | "lib" | "main" | "index" | "__init__" | "README" | "SKILL" | "package" | "Cargo" | "page" | "route" | "plan"
    )
}

#[rustfmt::skip]
fn is_usual_folder(name: &str) -> bool {
    matches!(name,
        "src" | "lib" | "app" | "apps" | "test" | "tests" | "spec" | "docs" | "pkg" | "internal" | "cmd" | "crates"
        | "packages" | "scripts" | "include" | "config" | "utils" | "services" | "components" | ".github"
    )
}
