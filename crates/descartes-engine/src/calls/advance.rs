//! What `doubt`, `step` and `answer` all end with: driving the run on, and returning it.

use tokio::time::Instant;

use crate::outcome::Call;
use crate::run::Run;
use crate::types::caller::FrontEnd;
use crate::{Caller, Descartes, Error, Outcome};

impl Descartes {
    pub(super) fn deadline(&self, caller: &Caller) -> Option<Instant> {
        // The rest of the wait is for building the result and sending it.
        let wait = self.settings().wait.mul_f32(0.95);
        (caller.front_end == FrontEnd::Mcp).then(|| Instant::now() + wait)
    }

    pub(super) async fn advance(
        &self,
        run: Run,
        call: Call,
        caller: &Caller,
        deadline: Option<Instant>,
    ) -> Result<Outcome, Error> {
        let mut run = self.drives.follow(&self.services, run, caller, deadline).await?;
        self.blocking(move |services| {
            run.note_failure_shown(&services.store)?;
            if call.returns_report(run.is_finished(), run.setup().is_compact) {
                run.note_questions_shown(&services.store)?;
            }
            Outcome::new(services, call, run.view())
        })
        .await
    }
}
