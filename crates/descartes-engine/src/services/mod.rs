//! What all runs in a process share.

mod masked_reply;
mod models;
mod sampling;
mod web;

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use descartes_repo::{Repository, Sources, UserPaths};
use parking_lot::Mutex;
use tokio::sync::Semaphore;

pub(crate) use self::masked_reply::masked_reply;
use self::models::Models;
pub(crate) use self::models::Seats;
use self::web::Web;
use crate::mask::Mask;
use crate::run::RunSources;
use crate::store::Store;
use crate::{Error, RunId, Settings};

const LOCK_PATIENCE: Duration = Duration::from_secs(20);

/// How many repositories keep their index in memory.
const REPOSITORIES: usize = 4;

/// The threads that lookups leave free, so that a long search never holds up a write or a report.
const OTHER_THREADS: usize = 4;

pub(crate) struct Services {
    pub(crate) settings: Settings,
    pub(crate) mask: Mask,
    pub(crate) store: Store,
    pub(crate) web: Web,
    /// A lookup that has started cannot be stopped, so the rest wait here, where they can be.
    pub(crate) lookups: Semaphore,
    models: Models,
    /// Each thread has caches of its own, so a burst of runs must not start one for every job.
    threads: Semaphore,
    /// The most recently used comes first.
    repositories: Arc<Mutex<VecDeque<(PathBuf, Repository)>>>,
}

impl Services {
    pub(crate) fn new(settings: Settings) -> Self {
        let lookups = settings.concurrency.max(1);
        Self {
            mask: Mask::new(&settings),
            models: Models::new(&settings),
            store: Store::new(settings.home.clone(), LOCK_PATIENCE),
            web: Web::new(&settings),
            lookups: Semaphore::new(lookups),
            threads: Semaphore::new(lookups + OTHER_THREADS),
            repositories: Arc::default(),
            settings,
        }
    }

    /// Services on the same repositories, whose store waits only this long for a lock.
    pub(crate) fn with_patience(&self, patience: Duration) -> Self {
        Self {
            store: Store::new(self.settings.home.clone(), patience),
            repositories: Arc::clone(&self.repositories),
            ..Self::new(self.settings.clone())
        }
    }

    /// Runs `work` where it may block.
    pub(crate) async fn blocking<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Self) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        let _turn = self.threads.acquire().await;
        let services = Arc::clone(self);
        tokio::task::spawn_blocking(move || work(&services)).await?
    }

    /// The evidence for a plan, which leaves out the plan's own files.
    pub(crate) fn sources(
        &self,
        root: Option<&Path>,
        added: &[PathBuf],
        context: String,
        plan_files: &[PathBuf],
    ) -> Result<Sources, Error> {
        let repository = root.map(|root| self.repository(root)).transpose()?;
        // A receipt from a folder that has gone fails by itself.
        let added = added.iter().filter_map(|folder| self.open(folder).ok()).collect();
        let sources = Sources::new(repository).with_context(context).without_files(plan_files);
        Ok(sources.with_added_folders(added))
    }

    /// As [`sources`](Self::sources), with the contexts that `run` has in the store.
    pub(crate) fn run_sources(
        &self,
        run: Option<&RunId>,
        root: Option<&Path>,
        plan_files: &[PathBuf],
    ) -> Result<RunSources, Error> {
        let store = &self.store;
        let context = run.map(|run| store.context(run)).transpose()?.unwrap_or_default();
        let added = run.map(|run| store.added_folders(run)).transpose()?.unwrap_or_default();
        Ok(RunSources::new(run, self.sources(root, &added, context, plan_files)?))
    }

    /// The repository at `root`, with its index if it was searched lately.
    pub(crate) fn repository(&self, root: &Path) -> Result<Repository, Error> {
        let mut recent = self.repositories.lock();
        let index = recent.iter().position(|(known, _)| known == root);
        let repository = match index.and_then(|index| recent.remove(index)) {
            Some((_, repository)) => repository,
            None => self.open(root)?,
        };
        recent.push_front((root.to_path_buf(), repository.clone()));
        recent.truncate(REPOSITORIES);
        Ok(repository)
    }

    fn open(&self, root: &Path) -> Result<Repository, Error> {
        let user = self.settings.user_paths.clone().unwrap_or_else(UserPaths::from_environment);
        Repository::open_with(root, user).map_err(|cause| Error::invalid("root", cause))
    }
}
