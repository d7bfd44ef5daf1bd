//! `answer`: takes the user's answers to a run's questions.

use descartes_core::{Decision, DoubtId};

use crate::outcome::Call;
use crate::run::{Run, Stored};
use crate::services::Services;
use crate::types::caller::Reach;
use crate::{Caller, Descartes, Error, Outcome, RunId, workspace};

/// An answer goes into the plan and into later prompts.
const ANSWER_BYTES: usize = 16 << 10;

impl Descartes {
    /// Records the user's answers, all or none, and drives the run on as [`step`](Self::step) does:
    /// the plan is revised and doubted once more. A question that gets no answer stays open.
    ///
    /// `accept_rest` takes the recommendation for each other question that was last returned and has
    /// one. Each [`Decision`] says how it arrived: the front end knows, and an agent must not choose.
    ///
    /// # Errors
    /// As for [`doubt`](Self::doubt). If any answer is empty, repeated or for a doubt that is not
    /// open, none is recorded.
    pub async fn answer(
        &self,
        run_id: &RunId,
        answers: Vec<Decision>,
        accept_rest: bool,
        caller: &Caller,
    ) -> Result<Outcome, Error> {
        let (id, front_end, deadline) = (run_id.clone(), caller.front_end, self.deadline(caller));
        let reach = caller.reach.clone();
        let (run, answered) = self
            .services
            .blocking(move |services| record(services, &id, answers, accept_rest, &reach))
            .await?;
        let outcome = self.advance(run, Call::Answer(front_end), caller, deadline).await?;
        Ok(Outcome { answered, ..outcome })
    }
}

fn record(
    services: &Services,
    id: &RunId,
    mut answers: Vec<Decision>,
    accept_rest: bool,
    reach: &Reach,
) -> Result<(Run, Vec<DoubtId>), Error> {
    let Services { settings, mask, store, .. } = services;
    let Stored::Live(mut run) = Run::load(store, id)? else {
        return Err(Error::CannotResume(id.clone()));
    };
    if let Some(root) = &run.setup().root {
        workspace::confine("run_id", root, settings, reach)?;
    }
    for (index, decision) in answers.iter_mut().enumerate() {
        let size = decision.answer.len();
        if size > ANSWER_BYTES {
            let problem = format!("it has {size} bytes and the limit is 16 KiB: give the decision");
            return Err(Error::invalid(format!("answers[{index}].answer"), problem));
        }
        decision.answer = mask.text(&decision.answer);
    }
    let answered = run.take_answers(store, &answers, accept_rest)?;
    Ok((*run, answered))
}
