//! [`Descartes`], and one module for each of its calls. None knows the shape or the size of its
//! result as JSON.

mod advance;
pub(crate) mod answer;
pub(crate) mod apply;
pub(crate) mod audit;
pub(crate) mod check;
pub(crate) mod doctor;
pub(crate) mod doubt;
pub(crate) mod gate;
pub(crate) mod ground;
pub(crate) mod memory;
pub(crate) mod recheck;
mod records;
mod report;
mod runs;
pub(crate) mod search;
mod step;
mod verdict;

use std::sync::Arc;

use crate::driver::Drives;
use crate::services::Services;
use crate::{Error, Settings};

/// Starts, steps and reports runs. Clones share everything. Its calls need a Tokio runtime.
#[derive(Clone)]
pub struct Descartes {
    services: Arc<Services>,
    drives: Drives,
}

impl Descartes {
    /// Opens and indexes nothing: the store, the repository and connections wait for their first use.
    pub fn new(settings: Settings) -> Self {
        Self { services: Arc::new(Services::new(settings)), drives: Drives::default() }
    }

    /// The settings in use.
    pub fn settings(&self) -> &Settings {
        &self.services.settings
    }

    /// Runs `work` where it may block.
    async fn blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Services) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        self.services.blocking(work).await
    }
}

impl std::fmt::Debug for Descartes {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Descartes").finish_non_exhaustive()
    }
}
