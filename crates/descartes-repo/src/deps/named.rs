//! Which packages a text is about.

use std::collections::BTreeSet;

use super::installed::Part;
use super::{Dependencies, Ecosystem, Installed, Standing, Statement, Unavailable, site_packages};

/// A question that names more packages than this is not about each of them.
const MOST_PACKAGES: usize = 3;
const MOST_COMPANIONS: usize = 8;

/// A word that may be a package's name.
struct Word<'a> {
    text: &'a str,
    /// Whether it is written as a name, as in `` `time` `` or `time::now`, and not as English.
    is_code: bool,
}

impl Dependencies<'_> {
    /// The packages that `text` names, each followed by its [companions](Self::companions), and
    /// then the standard modules.
    ///
    /// An indirect dependency counts only where its name is written as code.
    pub(crate) fn named_in(&self, text: &str) -> Vec<Result<Installed, Unavailable>> {
        let modules = self.python_modules();
        let mut names = Vec::new();
        for word in words(text) {
            let is_meant = |said: &&Statement| match said.standing {
                Standing::Own => false,
                Standing::Declared(_) => is_called(said, word.text),
                Standing::Locked(_) | Standing::Forked(_) => {
                    word.is_code && said.ecosystem.same_name(&said.name, word.text)
                }
            };
            let listed = self.packages.statements.iter().find(is_meant).map(|said| &said.name);
            let imported = modules.iter().find(|(module, _)| module == word.text);
            let name = listed.or(imported.map(|(_, package)| package));
            names.extend(name.filter(|name| !names.contains(name)));
        }
        let located = names.into_iter().map(|name| self.locate(name, None));
        let located = located.filter(|found| !matches!(found, Err(Unavailable::Own(_))));
        let mut seen = BTreeSet::new();
        let mut packages = Vec::new();
        for found in located.take(MOST_PACKAGES) {
            let companions =
                found.as_ref().map(|package| self.companions(package)).unwrap_or_default();
            packages.push(found);
            packages.extend(companions.into_iter().map(Ok));
        }
        packages.extend(self.standard_in(text));
        packages
            .retain(|found| found.as_ref().map_or(true, |package| seen.insert(package.label())));
        packages
    }

    /// The installed packages that hold part of `package`'s API: `clap_builder` for `clap`,
    /// `@types/express` for `express`.
    pub(crate) fn companions(&self, package: &Installed) -> Vec<Installed> {
        let Installed { ecosystem, name, part, .. } = package;
        if matches!(part, Part::Standard { .. }) {
            return Vec::new();
        }
        let manifest = package.manifest();
        let types = format!("@types/{}", name.trim_start_matches('@').replace('/', "__"));
        let is_part = |other: &str| {
            let rest = other.trim_start_matches('@').strip_prefix(name.as_str());
            rest.is_some_and(|rest| rest.starts_with(['-', '_', '/']))
                && (manifest.contains(other) || manifest.contains(&other.replace('-', "_")))
        };
        let names = self.packages.statements.iter().filter(|said| said.ecosystem == *ecosystem);
        let names = names.map(|said| &said.name).filter(|other| **other == types || is_part(other));
        let names = BTreeSet::from_iter(names).into_iter();
        let found = names.filter_map(|name| self.locate_in(*ecosystem, name, None).ok());
        found.take(MOST_COMPANIONS).collect()
    }

    /// Each name that Python can import, and its package. With no manifest, all that is installed.
    fn python_modules(&self) -> Vec<(String, String)> {
        let is_declared = |said: &Statement| {
            said.ecosystem == Ecosystem::Python && matches!(said.standing, Standing::Declared(_))
        };
        let declares_any = self.packages.statements.iter().any(is_declared);
        let is_wanted = |name: &str| !declares_any || self.packages.named(name).any(is_declared);
        let mut modules = Vec::new();
        for package in self.sites.iter().flat_map(|site| site_packages::installed(site, is_wanted))
        {
            let names = package.modules().into_iter();
            modules.extend(names.map(|module| (module.to_owned(), package.name.clone())));
        }
        modules
    }
}

/// Whether `word` is the package's name, or the last part of it that a Go import goes by.
fn is_called(said: &Statement, word: &str) -> bool {
    let is_major = |part: &&str| part.strip_prefix('v').is_some_and(|n| n.parse::<u32>().is_ok());
    let short = || said.name.rsplit(['/', '.']).find(|part| !is_major(part));
    said.ecosystem.same_name(&said.name, word)
        || (said.ecosystem == Ecosystem::Go
            && short().is_some_and(|short| short.eq_ignore_ascii_case(word)))
}

/// The words of `text` that are written as a package's name would be in code.
pub(crate) fn code_words(text: &str) -> impl Iterator<Item = &str> {
    words(text).into_iter().filter(|word| word.is_code).map(|word| word.text)
}

/// Each word, and each start of one such as `lodash` in `lodash/fp`. Those written as code are first.
fn words(text: &str) -> Vec<Word<'_>> {
    let is_break = |c: char| !c.is_ascii_alphanumeric() && !"_-./@".contains(c);
    let mut words = Vec::new();
    for line in text.lines() {
        for piece in line.split_inclusive(is_break) {
            let word = piece.trim_end_matches(is_break).trim_end_matches('.');
            let is_code = piece.ends_with(['`', ':'])
                || word.contains(['_', '-', '.', '/', '@'])
                || word == line.trim();
            let ends = word.rmatch_indices(['.', '/', '@']).map(|(at, _)| at);
            let starts = [word.len()].into_iter().chain(ends).map(|end| &word[..end]);
            words.extend(starts.filter(|text| !text.is_empty()).map(|text| Word { text, is_code }));
        }
    }
    words.sort_by_key(|word| !word.is_code);
    let mut seen = BTreeSet::new();
    words.retain(|word| seen.insert(word.text));
    words
}
