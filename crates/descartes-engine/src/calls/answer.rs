//! `answer`: takes the user's answers to a run's questions.

use descartes_core::{Decision, DoubtId};
use serde::Serialize;

use crate::outcome::Call;
use crate::run::{NONE_RECORDED, Run, Stored};
use crate::services::Services;
use crate::types::caller::Reach;
use crate::{Caller, Descartes, Error, Outcome, RunId, workspace};

/// An answer goes into the plan and into later prompts.
const ANSWER_BYTES: usize = 16 << 10;

/// Something that the user entered, and that was not recorded.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct NotTaken {
    /// The doubt that it answers; `None` for a whole form.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<DoubtId>,
    /// The cause and the remedy.
    pub why: String,
}

impl NotTaken {
    /// The answer to one question, or with no `id` a whole form, that had this problem.
    pub fn new(id: Option<DoubtId>, problem: &str) -> Self {
        let why = match id {
            Some(id) => format!("The answer to question {id} was not taken: {problem}."),
            None => format!("The form's answers may not have been recorded: {problem}"),
        };
        Self { id, why }
    }
}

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
            .blocking(move |services| record(services, &id, answers, accept_rest, &reach))
            .await?;
        let outcome = self.advance(run, Call::Answer(front_end), caller, deadline).await?;
        Ok(Outcome { answered, ..outcome })
    }

    /// As [`answer`](Self::answer), but an answer that is refused goes to `not_taken`, and the others
    /// are recorded without it. The outcome is `None` if there were no others.
    ///
    /// # Errors
    /// Any that is not the fault of one answer.
    pub async fn answer_each(
        &self,
        run: &RunId,
        mut answers: Vec<Decision>,
        caller: &Caller,
        not_taken: &mut Vec<NotTaken>,
    ) -> Result<Option<Outcome>, Error> {
        while !answers.is_empty() {
            let error = match self.answer(run, answers.clone(), false, caller).await {
                Ok(outcome) => return Ok(Some(outcome)),
                Err(error) => error,
            };
            let Error::Invalid { field, problem } = &error else { return Err(error) };
            let is_refused = |index: &usize| field.starts_with(&format!("answers[{index}]"));
            let Some(index) = (0..answers.len()).find(is_refused) else { return Err(error) };
            let problem = problem.trim_end_matches(NONE_RECORDED);
            not_taken.push(NotTaken::new(Some(answers.remove(index).id), problem));
        }
        Ok(None)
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
