//! `memory` and `forget`: what Descartes remembers of a repository from run to run.

mod markdown;

use std::path::{Path, PathBuf};

use crate::services::Services;
use crate::types::caller::Reach;
use crate::workspace::Workspace;
use crate::{Descartes, Error, Forget, Remembered};

/// All that is remembered of one repository.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Memory {
    /// The repository.
    pub root: PathBuf,
    /// The decisions and then the rest, each newest first.
    pub entries: Vec<Remembered>,
}

impl Memory {
    /// What the user decided.
    pub fn decisions(&self) -> impl Iterator<Item = &Remembered> {
        self.entries.iter().filter(|entry| entry.memo.is_decision())
    }

    /// What the evidence settled.
    pub fn findings(&self) -> impl Iterator<Item = &Remembered> {
        self.entries.iter().filter(|it| !it.memo.is_decision() && !it.memo.status().is_open())
    }

    /// What was judged without result, and is not judged again until its evidence changes.
    pub fn unsettled(&self) -> impl Iterator<Item = &Remembered> {
        self.entries.iter().filter(|entry| entry.memo.status().is_open())
    }
}

impl Descartes {
    /// What is remembered of a repository. A `root` of `None` is `DESCARTES_ROOT`.
    ///
    /// # Errors
    /// No repository, or a store that cannot be used.
    pub async fn memory(&self, root: Option<&Path>) -> Result<Memory, Error> {
        let root = root.map(Path::to_path_buf);
        self.blocking(move |services| {
            let root = repository(services, root.as_deref())?;
            let entries = services.store.remembered(&services.store.memory_of(&root)?)?;
            Ok(Memory { root, entries })
        })
        .await
    }

    /// Forgets some of it, and returns how many entries went. Runs that used them do not change.
    ///
    /// # Errors
    /// As for [`memory`](Self::memory). If any number is unknown, nothing is forgotten.
    pub async fn forget(&self, root: Option<&Path>, what: Forget) -> Result<usize, Error> {
        let root = root.map(Path::to_path_buf);
        self.blocking(move |services| {
            let root = repository(services, root.as_deref())?;
            services.store.forget(&services.store.memory_of(&root)?, &what)?.map_err(|id| {
                let problem = format!(
                    "this repository's memory has no entry {id}, so nothing was forgotten: \
                         `descartes memory` lists the entries"
                );
                Error::invalid("id", problem)
            })
        })
        .await
    }
}

fn repository(services: &Services, root: Option<&Path>) -> Result<PathBuf, Error> {
    let workspace = Workspace::of_call(&services.settings, root, &Reach::Anywhere)?;
    let problem = "memory is kept by repository: name one with --root or DESCARTES_ROOT";
    Ok(workspace.ok_or_else(|| Error::invalid("root", problem))?.root)
}
