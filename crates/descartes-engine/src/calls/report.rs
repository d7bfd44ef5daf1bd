//! `report`: reads a run.

use crate::outcome::Call;
use crate::run::{Run, Stored, View};
use crate::{Descartes, Error, Outcome, RunId};

impl Descartes {
    /// The run as it stands, without driving it. Its questions count as returned, so
    /// [`answer`](Self::answer) may accept their recommendations.
    ///
    /// # Errors
    /// An unknown run, or a store that cannot be used.
    pub async fn report(&self, run_id: &RunId) -> Result<Outcome, Error> {
        let id = run_id.clone();
        self.blocking(move |services| {
            let store = &services.store;
            let mut stored = Run::load(store, &id)?;
            if let Stored::Live(run) = &mut stored {
                // A store that is full can still be read. Advice not noted is never accepted.
                let _ = run.note_questions_shown(store);
            }
            Outcome::new(services, Call::Report, stored.into_view())
        })
        .await
    }

    /// As [`report`](Self::report), for a caller that will not show the questions, such as one that
    /// wants [`Outcome::doubt_json`] or [`Outcome::plan_page_json`].
    ///
    /// # Errors
    /// As for `report`.
    pub async fn inspect(&self, run_id: &RunId) -> Result<Outcome, Error> {
        let id = run_id.clone();
        self.blocking(move |services| {
            let run = View::load(&services.store, &id)?;
            Outcome::new(services, Call::Report, run)
        })
        .await
    }
}
