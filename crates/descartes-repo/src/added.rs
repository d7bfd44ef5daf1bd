//! The folders beside the root that the user or the client has added to the workspace.

use std::path::{Path, PathBuf};

use descartes_core::Failure;
use descartes_core::evidence::{Document, PlanFilter, Presence, Reference, Search, Tally};
use rustc_hash::FxHashMap;

use crate::examine::{self, Examined};
use crate::facts::Inputs;
use crate::files::{Refusal, without_dots};
use crate::{Repository, count};

#[derive(Clone, Debug, Default)]
pub(crate) struct Added {
    root: PathBuf,
    folders: Vec<Folder>,
}

#[derive(Clone, Debug)]
struct Folder {
    repository: Repository,
    /// The way to it from the root, with a slash at its end. Its files are cited by that.
    prefix: String,
}

impl Added {
    /// No file is in two trees: a folder that holds the root goes without it, and one that the root's
    /// tree already reads is dropped.
    pub(crate) fn beside(root: &Repository, mut repositories: Vec<Repository>) -> Self {
        let tree = root.tree(&[]);
        repositories.retain(|it| {
            tree.name_of(it.root())
                .is_none_or(|path| !path.is_empty() && tree.admit(&path).is_err())
        });
        let folder = |repository: Repository| Folder {
            prefix: way(tree.root, repository.root()),
            repository: repository.without(tree.root),
        };
        Self { root: tree.root.to_owned(), folders: repositories.into_iter().map(folder).collect() }
    }

    /// Examines the root, and clears what it lacks and one of the folders has, or may have.
    pub(crate) fn examine(
        &self,
        inputs: Inputs<'_>,
        in_root: fn(Inputs<'_>) -> Result<Examined, Failure>,
    ) -> Result<Examined, Failure> {
        let mut ours = in_root(inputs)?;
        let is_open = |it: &Reference| matches!(it.status, Presence::Missing | Presence::Unsure);
        for folder in &self.folders {
            if !ours.references.iter().any(is_open) {
                break;
            }
            let project = Some(folder.repository.project(&[]));
            let theirs = examine::references(Inputs { project, context: None, ..inputs })?;
            let gaps = theirs.files.gaps();
            if let Some(gaps) = &gaps {
                ours.files.name_gap(&folder.prefix, gaps);
            }
            let vouching = theirs.references.iter().filter(|it| {
                it.status == Presence::Found || (it.status == Presence::Unsure && gaps.is_some())
            });
            let vouching = FxHashMap::from_iter(vouching.map(|it| (&it.reference, it)));
            for reference in ours.references.iter_mut().filter(|it| is_open(it)) {
                if let Some(Reference { status, why, .. }) = vouching.get(&reference.reference) {
                    reference.why = format!("in the added folder {}: {why}", folder.prefix);
                    (reference.status, reference.suggestion, reference.proof) =
                        (*status, None, None);
                }
            }
        }
        Ok(ours)
    }

    /// None, if `source` leads into none of the folders.
    pub(crate) fn read(&self, source: &str) -> Option<Result<Document, Refusal>> {
        let (folder, inside) = self.holding(source)?;
        let read = folder.repository.tree(&[]).read(&inside);
        Some(read.map(|file| Document::new(format!("{}{}", folder.prefix, file.source), file.text)))
    }

    /// A search that names one of the folders goes to it alone, and one that names no folder goes to
    /// them all as well as to the root.
    pub(crate) fn count(
        &self,
        search: &Search,
        filter: &PlanFilter,
        in_root: impl FnOnce() -> Result<Tally, Failure>,
    ) -> Result<Tally, Failure> {
        let within = search.within.as_deref();
        if let Some((folder, inside)) = within.and_then(|glob| self.holding(glob)) {
            let (mut there, mut tally) = (search.clone(), search.tally());
            there.within = Some(inside).filter(|glob| !glob.is_empty());
            tally.absorb(folder.count(&there, filter)?, &folder.prefix);
            return Ok(tally);
        }
        let mut tally = in_root()?;
        if within.is_none_or(|glob| glob.starts_with('*')) {
            for folder in &self.folders {
                tally.absorb(folder.count(search, filter)?, &folder.prefix);
            }
        }
        Ok(tally)
    }

    /// The folder that a path leads into, and the rest of the path.
    fn holding(&self, path: &str) -> Option<(&Folder, String)> {
        let absolute = without_dots(&self.root.join(path.trim().replace('\\', "/")));
        let mut folders = self.folders.iter().filter(|folder| {
            folder.repository.root().starts_with(&self.root) || !absolute.starts_with(&self.root)
        });
        folders.find_map(|folder| Some((folder, folder.repository.tree(&[]).name_of(&absolute)?)))
    }
}

impl Folder {
    fn count(&self, search: &Search, filter: &PlanFilter) -> Result<Tally, Failure> {
        count::count(Some(self.repository.project(&[])), &[], search, filter)
    }
}

/// `../lib/`, which shows a model no more of the user's folders than it must.
fn way(from: &Path, to: &Path) -> String {
    let shared = from.iter().zip(to).take_while(|(ours, theirs)| ours == theirs).count();
    let down = to.iter().skip(shared).map(|part| format!("{}/", part.to_string_lossy()));
    from.iter().skip(shared).map(|_| "../".to_owned()).chain(down).collect()
}
