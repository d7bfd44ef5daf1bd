//! The user's answers to a run's questions.

use descartes_core::{Decision, DoubtId, Via};
use serde_json::Value;

use crate::caller::FrontEnd;
use crate::driver::Services;
use crate::outcome::Call;
use crate::request::{id_from_json, list_from_json, unquote};
use crate::run::{Run, Stored};
use crate::{Caller, Descartes, Error, Outcome, RunId, places};

const SHAPE: &str = r#"{"id": ID, "answer": "the user's words, or an option's letter"}"#;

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
        let (run, answered) = self
            .services
            .blocking(move |services| record(services, &id, answers, accept_rest, front_end))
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
    front_end: FrontEnd,
) -> Result<(Run, Vec<DoubtId>), Error> {
    let Services { settings, mask, store, .. } = services;
    let Stored::Live(mut run) = Run::load(store, id)? else {
        return Err(Error::CannotResume(id.clone()));
    };
    if let Some(root) = &run.setup().root {
        places::confine("run_id", root, settings, front_end)?;
    }
    for (index, decision) in answers.iter_mut().enumerate() {
        let size = decision.answer.len();
        if size > ANSWER_BYTES {
            let problem = format!("has {size} bytes and the limit is 16 KiB: give the decision");
            return Err(Error::invalid(format!("answers[{index}].answer"), problem));
        }
        decision.answer = mask.text(&decision.answer);
    }
    let answered = run.take_answers(store, &answers, accept_rest)?;
    Ok((*run, answered))
}

/// Reads `[{id, answer, accept_risk?}]` as answers that arrived `via` that way. It also takes null,
/// one such object alone, `{answers: [...]}`, and any value that was sent as a string.
///
/// # Errors
/// [`Error::Invalid`], which names the field.
pub fn answers_from_json(answers: Value, via: Via) -> Result<Vec<Decision>, Error> {
    list_from_json(answers, "answers", SHAPE, |item, field| from_json(item, field, via))
}

fn from_json(item: Value, field: &str, via: Via) -> Result<Decision, Error> {
    let invalid = |name: &str, wanted: &str| {
        Error::invalid(format!("{field}{name}"), format!("must be {wanted}, as in {SHAPE}"))
    };
    let item = unquote(item, field, SHAPE)?;
    if !item.is_object() {
        return Err(invalid("", "an object"));
    }
    let id = id_from_json(&item["id"]).ok_or_else(|| invalid(".id", "the `id` of a question"))?;
    let accepts_risk = match &item["accept_risk"] {
        Value::Null => Some(false),
        Value::Bool(flag) => Some(*flag),
        Value::String(flag) => flag.trim().to_ascii_lowercase().parse().ok(),
        _ => None,
    };
    let accepts_risk = accepts_risk.ok_or_else(|| invalid(".accept_risk", "true or false"))?;
    let answer = match &item["answer"] {
        Value::String(text) => text.clone(),
        plain @ (Value::Number(_) | Value::Bool(_)) => plain.to_string(),
        Value::Null if accepts_risk => String::new(),
        _ => return Err(invalid(".answer", "text")),
    };
    Ok(match (accepts_risk, answer.trim()) {
        (true, "") => Decision::accept_risk(DoubtId(id), "no reason was given", via),
        (true, reason) => Decision::accept_risk(DoubtId(id), reason, via),
        (false, answer) => Decision::new(DoubtId(id), answer, via),
    })
}
