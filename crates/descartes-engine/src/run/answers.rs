//! The user's answers, and the advice that the user has seen and so may accept.

use std::collections::HashMap;

use descartes_core::{Decision, DecisionError, DoubtId, Via};

use super::Run;
use super::input::{Advice, Answer, Input};
use crate::Error;
use crate::store::Store;

/// How a refusal of answers ends.
pub(crate) const NONE_RECORDED: &str = ". No answer was recorded";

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
                let claims = draft.run.claims();
                let taken = draft.run.inquiry.handle_decisions(&decisions);
                taken.map_err(|error| refusal(answers, &error))?;
                let with_claim = |decision: Decision| Answer {
                    claim: claims.get(&decision.id).cloned().unwrap_or_default(),
                    decision,
                };
                draft.keep(Input::Decided(decisions.into_iter().map(with_claim).collect()));
            }
            Ok(answered)
        })
    }

    /// Notes that the run's questions, as they now stand, are being returned to a caller.
    pub(crate) fn note_questions_shown(&mut self, store: &Store) -> Result<(), Error> {
        self.note_if_due(store, |run| {
            let advice = run.advice();
            (advice != run.advice_shown).then_some(Input::AdviceShown(advice))
        })
    }

    /// Replays answers, unless an id has come to stand for another claim.
    pub(super) fn decide_again(&mut self, answers: &[Answer]) -> Result<(), String> {
        let claims = self.claims();
        if let Some(stray) =
            answers.iter().find(|it| claims.get(&it.decision.id) != Some(&it.claim))
        {
            return Err(format!("doubt {} is another now", stray.decision.id));
        }
        let decisions: Vec<_> = answers.iter().map(|answer| answer.decision.clone()).collect();
        self.inquiry.handle_decisions(&decisions).map_err(|error| error.to_string())
    }

    /// The claim of each doubt that could take an answer.
    fn claims(&self) -> HashMap<DoubtId, String> {
        let report = self.inquiry.report();
        let unexamined = report.unexamined.into_iter().map(|it| (it.id, it.claim));
        report.doubt_log.into_iter().map(|it| (it.id, it.claim)).chain(unexamined).collect()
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
        DecisionError::Empty(id) | DecisionError::NoSuchOption(id, _) => field(id, "answer"),
        DecisionError::Unknown(id)
        | DecisionError::Closed(id, _)
        | DecisionError::SetAside(id)
        | DecisionError::Repeated(id) => field(id, "id"),
        _ => None,
    };
    let problem = format!("{error}{NONE_RECORDED}");
    Error::invalid(field.unwrap_or_else(|| "answers".into()), problem)
}
