//! Which names the installed packages define.
//!
//! Effort is counted in files and bytes, never in time, so the same files give the same answer.

use std::collections::{BTreeMap, BTreeSet};

use aho_corasick::AhoCorasick;
use descartes_syntax::{Language, Outline, guess};
use rayon::prelude::*;

use super::{Dependencies, Installed, Standing};
use crate::files::File;

const MOST_FILES: usize = 5000;
const MOST_BYTES: u64 = 48 << 20;
/// Parsing is the dear step. Past this, lines are judged by their shape.
const MOST_PARSED_BYTES: usize = 768 << 10;
/// What finding one package on disk costs, in files read.
const FILES_PER_LOOKUP: usize = 10;
/// A larger file is a bundle or a table.
const LARGEST_SOURCE_BYTES: u64 = 1 << 20;

impl Dependencies<'_> {
    /// The `dep:` source and the line of a definition, for each of `words` that has one.
    ///
    /// Direct dependencies are searched first, and then what they pull in while the budget lasts.
    /// So a word that is left out may still be defined.
    pub(crate) fn definitions_of(&self, words: &[&str]) -> BTreeMap<String, (String, usize)> {
        let Some(mut hunt) = Hunt::new(words) else { return BTreeMap::new() };
        let mut wanted = self.direct();
        let mut seen = BTreeSet::new();
        let mut is_direct = true;
        while !wanted.is_empty() && !hunt.is_over() {
            wanted.retain(|package| seen.insert(package.clone()));
            wanted.truncate(hunt.files.div_ceil(FILES_PER_LOOKUP));
            hunt.files = hunt.files.saturating_sub(wanted.len() * FILES_PER_LOOKUP);
            let found = wanted
                .par_iter()
                .filter_map(|(ecosystem, name)| self.best_copy(*ecosystem, name, None).ok());
            let mut packages: Vec<_> = found.collect();
            if std::mem::take(&mut is_direct) {
                let parts = packages.par_iter().flat_map_iter(|package| self.companions(package));
                let mut parts: Vec<_> = parts.collect();
                parts.retain(|part| seen.insert((part.ecosystem, part.name.clone())));
                packages.append(&mut parts);
            }
            hunt.search(&packages);
            if !hunt.is_over() {
                wanted = packages.par_iter().flat_map_iter(Installed::requirements).collect();
            }
        }
        hunt.found
    }

    /// The same, in those of the project's standard libraries whose source is on disk.
    pub(crate) fn standard_definitions_of(
        &self,
        words: &[&str],
    ) -> BTreeMap<String, (String, usize)> {
        let Some(mut hunt) = Hunt::new(words).filter(|hunt| !hunt.is_over()) else {
            return BTreeMap::new();
        };
        let libraries = self.spoken.iter().filter_map(|spoken| self.library(spoken).ok());
        hunt.search(&Vec::from_iter(libraries));
        hunt.found
    }

    /// Whether a manifest of the project asks for a package of this name.
    pub(crate) fn is_declared(&self, name: &str) -> bool {
        self.packages.named(name).any(|said| matches!(said.standing, Standing::Declared(_)))
    }
}

/// One search, and what is left of its budget.
struct Hunt<'a> {
    words: Vec<&'a str>,
    matcher: AhoCorasick,
    found: BTreeMap<String, (String, usize)>,
    files: usize,
    bytes: u64,
    parsed_bytes: usize,
}

/// A file that may define some of the words.
struct Lead<'a> {
    path: &'a str,
    text: String,
    /// Each word, and the first line that has the shape of its declaration.
    words: BTreeMap<&'a str, Option<usize>>,
}

impl<'a> Hunt<'a> {
    fn new(words: &[&'a str]) -> Option<Self> {
        let words: BTreeSet<_> = words.iter().copied().filter(|word| !word.is_empty()).collect();
        Some(Self {
            matcher: AhoCorasick::new(&words).ok()?,
            words: Vec::from_iter(words),
            found: BTreeMap::new(),
            files: MOST_FILES,
            bytes: MOST_BYTES,
            parsed_bytes: MOST_PARSED_BYTES,
        })
    }

    fn is_over(&self) -> bool {
        self.found.len() == self.words.len() || self.files == 0 || self.bytes == 0
    }

    /// The smallest go first and leave the rest of their share, so that no giant starves the others.
    fn search(&mut self, packages: &[Installed]) {
        let enough = (4 * self.files / packages.len().max(1)).min(self.files);
        let sources = packages.par_iter().map(|package| (package, sources(package, enough)));
        let mut sources: Vec<_> = sources.collect();
        sources.sort_by_key(|(_, files)| files.len());
        for (done, (package, files)) in sources.iter().enumerate() {
            if self.is_over() {
                return;
            }
            let files = self.take_share(files, sources.len() - done);
            let leads = files.par_iter().filter_map(|file| self.lead(package, file));
            let mut leads: Vec<_> = leads.collect();
            leads.sort_by_key(|lead| lead.words.values().all(Option::is_none));
            for lead in &leads {
                self.follow(package, lead);
            }
        }
    }

    /// Pays for as many of `files` as one of so many `shares` of the budget allows.
    fn take_share<'f>(&mut self, files: &'f [File], shares: usize) -> &'f [File] {
        let floor = self.bytes - self.bytes / shares as u64;
        let mut taken = 0;
        for file in files.iter().take(self.files.div_ceil(shares)) {
            if self.bytes <= floor {
                break;
            }
            self.bytes = self.bytes.saturating_sub(file.stamp.len);
            taken += 1;
        }
        self.files -= taken;
        &files[..taken]
    }

    fn lead<'f>(&self, package: &Installed, file: &'f File) -> Option<Lead<'f>>
    where
        'a: 'f,
    {
        let text = package.tree().text(file).ok()?;
        let mut hits = self.matcher.find_overlapping_iter(&text).peekable();
        hits.peek()?;
        if text.len() > text.lines().count() * guess::LONGEST_LINE {
            return None;
        }
        let mut words = BTreeMap::new();
        for hit in hits {
            let word = self.words[hit.pattern()];
            let (before, after) = (&text[..hit.start()], &text[hit.end()..]);
            let is_part = !guess::is_whole_word(&text, hit.range());
            let is_call = before.ends_with('.') && after.starts_with('(');
            if is_part || is_call || self.found.contains_key(word) {
                continue;
            }
            let start = before.rfind('\n').map_or(0, |at| at + 1);
            let line = text[start..].lines().next().unwrap_or_default().trim_start();
            if line.len() > guess::LONGEST_LINE || guess::is_comment(line) {
                continue;
            }
            let declared: &mut Option<usize> = words.entry(word).or_default();
            if declared.is_none() && guess::declared_name(line) == Some(word) {
                *declared = Some(before.matches('\n').count() + 1);
            }
        }
        (!words.is_empty()).then_some(Lead { path: &file.path, text, words })
    }

    fn follow(&mut self, package: &Installed, lead: &Lead<'_>) {
        if lead.words.keys().all(|word| self.found.contains_key(*word)) {
            return;
        }
        let outline = Language::of_path(lead.path).and_then(|language| {
            self.parsed_bytes = self.parsed_bytes.checked_sub(lead.text.len())?;
            Outline::of(language, &lead.text).ok()
        });
        for (&word, &guessed) in &lead.words {
            let line = match &outline {
                Some(outline) => outline.named(word).next().map(|definition| definition.line),
                None => guessed,
            };
            if let Some(line) = line {
                self.found.entry(word.to_owned()).or_insert((package.source(lead.path), line));
            }
        }
    }
}

/// About `enough` of a package's source files, shallowest first.
fn sources(package: &Installed, enough: usize) -> Vec<File> {
    let mut files = package.list_some(&is_source, enough).files;
    files.retain(|file| file.stamp.len <= LARGEST_SOURCE_BYTES);
    files.sort_by_key(|file| file.path.matches('/').count());
    files
}

/// Whether a file is code that the package offers, or a folder may hold some.
#[rustfmt::skip]
fn is_source(path: &str, is_folder: bool) -> bool {
    let mut parts = path.rsplit('/');
    let name = if is_folder { "" } else { parts.next().unwrap_or_default() };
    // A folder called `test` or `testing` is often an API, as Django's and NumPy's are.
    let is_aside = path.starts_with("test/") || parts.any(|folder| matches!(folder,
        "tests" | "__tests__" | "spec" | "testdata" | "fixtures" | "benches" | "examples" | "docs"
    ));
    let (stem, extension) = name.rsplit_once('.').unwrap_or_default();
    let is_code = matches!(extension,
        "rs" | "go" | "py" | "pyi" | "pyx" | "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "mts" | "cts"
        | "php" | "rb"
    );
    let is_test_or_bundle = stem.starts_with("test_")
        || matches!(stem, "tests" | "conftest")
        || ["_test", ".test", ".spec", ".min", ".bundle"].iter().any(|end| stem.ends_with(end));
    !is_aside && (is_folder || (is_code && !is_test_or_bundle))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::{Repository, UserPaths};

    /// Each of `words` that is defined, as `WORD SOURCE:LINE`.
    fn defined(files: &[(String, String)], words: &[&str]) -> Vec<String> {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(".gitignore"), ".venv\nnode_modules").unwrap();
        for (path, text) in files {
            let path = folder.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let repository = Repository::open_with(folder.path(), UserPaths::default()).unwrap();
        let tree = repository.tree(&[]);
        let found = Dependencies::of(tree, &tree.list(), &repository.user).definitions_of(words);
        found.iter().map(|(word, (source, line))| format!("{word} {source}:{line}")).collect()
    }

    fn wheel(name: &str, metadata: &str, files: &[(&str, &str)]) -> Vec<(String, String)> {
        let info = format!("{name}-1.0.dist-info");
        let files = files.iter().map(|(path, text)| (format!("{name}/{path}"), (*text).to_owned()));
        let mut files: Vec<_> =
            files.chain([(format!("{info}/METADATA"), metadata.into())]).collect();
        let record = files.iter().map(|(path, _)| format!("{path},,\n")).collect();
        files.push((format!("{info}/RECORD"), record));
        let site = ".venv/lib/python3.12/site-packages";
        let files = files.into_iter().map(|(path, text)| (format!("{site}/{path}"), text));
        files.chain([(".venv/pyvenv.cfg".to_owned(), String::new())]).collect()
    }

    #[test]
    fn definitions_come_from_what_is_declared_and_then_from_what_that_pulls_in() {
        let app = "'''\ndef in_prose(): pass\n'''\ndef route():\n    only_called(get_headers_of)\n";
        let errors = "class Error:\n    def get_headers(self):\n        self.status_line = 1\n\
            def route(): pass\n";
        let mut files = [
            wheel(
                "web",
                "Requires-Dist: wsgi>=1\n",
                &[("app.py", app), ("tests/a.py", "helper = 1")],
            ),
            wheel("wsgi", "", &[("errors.py", errors), ("old.py", "def legacy():\n  print 'a' ?")]),
            wheel("stray", "", &[("a.py", "def unrelated(): pass")]),
        ]
        .concat();
        assert_eq!(defined(&files, &["unrelated", ""]), ["unrelated dep:stray@1.0/stray/a.py:1"]);

        files.push(("requirements.txt".into(), "web".into()));
        let absent = ["in_prose", "only_called", "helper", "unrelated", "headers"];
        assert_eq!(defined(&files, &absent), [""; 0]);
        assert_eq!(
            defined(&files, &["route", "get_headers", "status_line", "legacy"]),
            [
                "get_headers dep:wsgi@1.0/wsgi/errors.py:2",
                "legacy dep:wsgi@1.0/wsgi/old.py:1",
                "route dep:web@1.0/web/app.py:4",
                "status_line dep:wsgi@1.0/wsgi/errors.py:3",
            ]
        );
    }

    #[test]
    fn bundles_are_passed_over_and_a_giant_does_not_starve_the_others() {
        let file = |path: &str, text: &str| (format!("node_modules/{path}"), text.to_owned());
        let mut files = vec![
            ("package.json".into(), r#"{"dependencies": {"icons": "1", "kit": "1"}}"#.into()),
            file("icons/package.json", r#"{"version": "1.0.0"}"#),
            file("kit/package.json", r#"{"version": "1.0.0"}"#),
            file("kit/index.d.ts", "export declare function useToast(): void;"),
            file("kit/kit.min.js", "function minified() {}"),
            file("kit/all.js", &format!("function bundled() {{}}\n{}", "a();".repeat(500))),
            file("icons/z/last.js", "function pastTheBudget() {}"),
        ];
        files.extend((0..MOST_FILES).map(|n| file(&format!("icons/{n}.js"), "")));
        assert_eq!(
            defined(&files, &["useToast", "minified", "bundled", "pastTheBudget"]),
            ["useToast dep:kit@1.0.0/index.d.ts:1"]
        );
    }
}
