//! The user's answers, and the advice that the user has seen and so may accept.

use descartes_core::{Decision, DecisionError, DoubtId, Via};

use super::Run;
use super::input::{Advice, Input};
use crate::Error;
use crate::store::Store;

impl Run {
    /// Takes every answer, or none. Returns the doubts that were answered.
    pub(crate) fn take_answers(
        &mut self,
        store: &Store,
        answers: &[Decision],
        accept_rest: bool,
    ) -> Result<Vec<DoubtId>, Error> {
        self.commit(store, |draft| {
            let mut decisions = answers.to_vec();
            if accept_rest {
                let is_answered = |id| answers.iter().any(|answer| answer.id == id);
                decisions.extend(draft.run.open_advice().filter(|advice| !is_answered(advice.id)));
            }
            let answered = decisions.iter().map(|decision| decision.id).collect();
            if !decisions.is_empty() {
                draft.run.decide(&decisions).map_err(|error| refusal(answers, &error))?;
                draft.keep(Input::Answers(decisions));
            }
            Ok(answered)
        })
    }

    /// Notes that the run's questions, as they now stand, are being returned to a caller.
    pub(crate) fn note_questions_shown(&mut self, store: &Store) -> Result<(), Error> {
        if self.advice() == self.advice_shown {
            return Ok(());
        }
        self.commit(store, |draft| {
            let advice = draft.run.advice();
            if advice != draft.run.advice_shown {
                draft.note(Input::AdviceShown(advice));
            }
            Ok(())
        })
    }

    pub(super) fn decide(&mut self, decisions: &[Decision]) -> Result<(), DecisionError> {
        self.inquiry.handle_decisions(decisions)?;
        // The run goes on, so a failure that follows is a new one.
        self.failure_shown = false;
        Ok(())
    }

    fn advice(&self) -> Vec<Advice> {
        let questions = self.inquiry.report().questions.into_iter();
        questions.filter_map(|it| Some(Advice { id: it.id, recommend: it.recommend? })).collect()
    }

    /// The advice last shown, for the doubts that are still open.
    fn open_advice(&self) -> impl Iterator<Item = Decision> {
        let log = self.inquiry.report().doubt_log;
        self.advice_shown
            .iter()
            .filter(move |advice| log.iter().any(|it| it.id == advice.id && it.status.is_open()))
            .map(|advice| Decision::new(advice.id, &advice.recommend, Via::AcceptedAdvice))
    }
}

fn refusal(answers: &[Decision], error: &DecisionError) -> Error {
    let field = |id: &DoubtId, name: &str| {
        let index = answers.iter().rposition(|answer| answer.id == *id)?;
        Some(format!("answers[{index}].{name}"))
    };
    let field = match error {
        DecisionError::Empty(id) => field(id, "answer"),
        DecisionError::Unknown(id)
        | DecisionError::Closed(id, _)
        | DecisionError::SetAside(id)
        | DecisionError::Repeated(id) => field(id, "id"),
        _ => None,
    };
    let problem = format!("{error}. No answer was recorded");
    Error::invalid(field.unwrap_or_else(|| "answers".into()), problem)
}
