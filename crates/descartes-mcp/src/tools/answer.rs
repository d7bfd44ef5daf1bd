//! `answer`: takes the user's decisions, from the agent or from the user.

use descartes_core::Via;
use descartes_engine::answers_from_json;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::ask_user::{ask_user, with_not_taken};
use super::{Call, Response, Tool, respond};

#[derive(Deserialize, JsonSchema)]
pub(super) struct Answer {
    /// The id that `doubt` returned.
    run_id: String,
    /// For each question that the user decided: its `id`, and their words or an option's letter.
    /// `accept_risk` if they choose to leave it unverified.
    #[serde(default)]
    #[schemars(with = "Vec<AnswerItem>")]
    answers: Value,
    /// True only if the user said to take the recommendations for the other questions.
    #[serde(default)]
    accept_rest: bool,
}

#[derive(JsonSchema)]
#[expect(dead_code, reason = "only a schema: the engine reads the value, and forgives more")]
struct AnswerItem {
    id: u32,
    answer: String,
    accept_risk: Option<bool>,
}

impl Tool for Answer {
    const NAME: &str = "answer";
    const DESCRIPTION: &str = "Record the user's answers to a run's `questions`, never your own. \
        The plan is revised and doubted once more: go on with `step`. With only `run_id`, asks the \
        user directly, in a form, if this client shows forms.";
    const IS_READ_ONLY: bool = false;

    async fn call(self, call: &Call<'_>) -> Response {
        let run = self.run_id.parse()?;
        let answers = answers_from_json(self.answers, Via::Relayed)?;
        if answers.is_empty() && !self.accept_rest {
            return ask_user(call, &run).await;
        }
        let outcome = call.descartes.answer(&run, answers, self.accept_rest, &call.caller).await?;
        respond(with_not_taken(outcome.to_json(), &call.forms.take_untold(&run)))
    }
}
