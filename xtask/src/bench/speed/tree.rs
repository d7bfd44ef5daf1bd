//! A tree of real source code at a set size, and plans and questions about it.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use regex::Regex;
use tempfile::TempDir;

use crate::text::files_in;

const FILES: usize = 10_000;
pub(super) const SIMILAR_NAMES: usize = 150;
const MEAN_FILE_BYTES: usize = 10_000;
/// How far the total may run ahead of the mean, which lets large files in.
const SLACK_BYTES: usize = 1 << 20;
const EXTENSIONS: [&str; 10] = ["c", "go", "h", "java", "js", "md", "py", "rs", "toml", "ts"];

pub(super) struct Tree {
    folder: TempDir,
    /// From the root.
    pub(super) files: Vec<PathBuf>,
    pub(super) bytes: usize,
    /// Functions that the tree defines, in a seeded order. Never empty.
    names: Vec<String>,
}

impl Tree {
    /// Copies files from `sources`, in order of path and again if they run out, up to the size.
    pub(super) fn from_sources(sources: &Path) -> Result<Self> {
        let mut paths =
            files_in(sources).with_context(|| format!("listing {}", sources.display()))?;
        paths.retain(|path| {
            EXTENSIONS.iter().any(|end| path.extension().is_some_and(|it| it == *end))
        });
        let function =
            Regex::new(r"\b(?:fn|def|func|function) ([a-z]{3,}[_A-Z][a-zA-Z_]{6,30})\(")?;
        let mut names = BTreeSet::new();
        let mut tree = Self::empty(Vec::new())?;
        for copy in 0.. {
            let before = tree.files.len();
            for path in &paths {
                if tree.files.len() == FILES {
                    break;
                }
                let Ok(text) = fs::read_to_string(path) else { continue };
                if (tree.bytes + text.len()).abs_diff(tree.files.len() * MEAN_FILE_BYTES)
                    <= SLACK_BYTES
                {
                    names.extend(function.captures(&text).map(|found| found[1].to_owned()));
                    tree.add(copy, path.strip_prefix(sources)?, &text)?;
                }
            }
            if tree.files.len() == before {
                break;
            }
        }
        ensure!(
            tree.files.len() == FILES && !names.is_empty(),
            "{} has too little source code, or none of about 10 KB a file",
            sources.display()
        );
        tree.names = Vec::from_iter(names);
        fastrand::Rng::with_seed(1).shuffle(&mut tree.names);
        Ok(tree)
    }

    /// Files that each define many functions, all named alike: the worst case for near misses.
    pub(super) fn of_similar_names() -> Result<Self> {
        const VERBS: [&str; 5] = ["load", "save", "check", "build", "parse"];
        const NOUNS: [&str; 6] = ["order", "user", "cart", "stock", "price", "invoice"];
        let mut tree = Self::empty(Vec::new())?;
        for file in 0..FILES {
            let name = |at: usize| {
                format!("{}_{}_{file}_item_{at}", VERBS[at % VERBS.len()], NOUNS[at % NOUNS.len()])
            };
            let function =
                |at| format!("pub fn {}(id: u32) -> u32 {{\n    id + {at}\n}}\n\n", name(at));
            let text: String = (0..SIMILAR_NAMES).map(function).collect();
            tree.add(0, Path::new(&format!("part{}/module{file}.rs", file % 100)), &text)?;
            tree.names.push(name(file % SIMILAR_NAMES));
        }
        fastrand::Rng::with_seed(1).shuffle(&mut tree.names);
        Ok(tree)
    }

    pub(super) fn repeated(&self, times: usize) -> Result<Self> {
        let mut tree = Self::empty(self.names.clone())?;
        for path in &self.files {
            let text = fs::read_to_string(self.root().join(path))?;
            (0..times).try_for_each(|copy| tree.add(copy, path, &text))?;
        }
        Ok(tree)
    }

    fn empty(names: Vec<String>) -> Result<Self> {
        Ok(Self { folder: TempDir::new()?, files: Vec::new(), bytes: 0, names })
    }

    fn add(&mut self, copy: usize, path: &Path, text: &str) -> Result<()> {
        let path = Path::new(&format!("copy{copy}")).join(path);
        let absolute = self.root().join(&path);
        absolute.parent().map(fs::create_dir_all).transpose()?;
        fs::write(absolute, text)?;
        self.bytes += text.len();
        self.files.push(path);
        Ok(())
    }

    pub(super) fn root(&self) -> &Path {
        self.folder.path()
    }

    pub(super) fn a_name(&self) -> &str {
        &self.names[0]
    }

    /// A plan that relies on `names` functions. Every other one is renamed, so it is not there.
    pub(super) fn plan(&self, names: usize) -> String {
        let steps = self.names.iter().cycle().take(names).enumerate().map(|(at, name)| {
            let renamed = if at % 2 == 0 { "" } else { "_checked" };
            format!("- Call the existing `{name}{renamed}()` from the handler.\n")
        });
        format!("# Retry failed uploads\n\n{}", steps.collect::<String>())
    }

    pub(super) fn questions(&self) -> Vec<String> {
        let question =
            |name| format!("Does `{name}` return an error when the input buffer is empty?");
        self.names.iter().cycle().take(10).map(question).collect()
    }
}
