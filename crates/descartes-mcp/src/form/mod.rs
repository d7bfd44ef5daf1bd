//! Asking the user directly, by elicitation. Only a form that is accepted decides anything.
//!
//! Up to 2025-11-25 the server sends the form as a request. From 2026-07-28 it returns the form as
//! the call's result, and the client calls again with what the user entered.

mod fields;
mod open;

use std::time::Duration;

use descartes_engine::{Caller, Descartes, Error, Outcome, RunId, State};
use rmcp::model::{
    ClientResult, ElicitRequest, ElicitResult, InputRequest, InputRequiredResult, ServerRequest,
};
use serde::Deserialize;
use serde_json::{Value, json};

pub(crate) use self::open::OpenForms;
use crate::client;
use crate::refusal::Refusal;
use crate::tools::{Call, Response, respond};

/// The form's name among a result's input requests.
const KEY: &str = "questions";
/// A form that nobody has touched for this long is withdrawn.
const LONGEST_OPEN: Duration = Duration::from_mins(30);

const NO_FORMS: &str = "Nothing was recorded: this client shows no forms. Put `questions` to the \
    user yourself, with their options and recommendations, and do not answer for them. Then call \
    `answer` with `answers`: [{\"id\": the question's id, \"answer\": their words}].";
const UNANSWERED: &str = "Nothing was recorded: the form was declined, cancelled or left empty, so \
    its questions stay open. Do not answer for the user, or start on the plan. If they decide \
    later, pass their words to `answer` in `answers`.";
const STILL_OPEN: &str = "The user is not done with the form, or the run is still taking in their \
    answers. Do not answer for them, or start on the plan. Call `answer` with only this `run_id` \
    to wait for them; no second form is shown.";

pub(crate) async fn ask_user(call: &Call<'_>, run: &RunId) -> Response {
    let Call { descartes, caller, request, .. } = call;
    if let Some(responses) = call.input_responses {
        let filled = responses.get(KEY).and_then(|form| ElicitResult::deserialize(form).ok());
        return respond(record(descartes, run, filled, caller).await?);
    }
    let outcome = descartes.report(run).await?;
    let questions = &outcome.report().questions;
    if questions.is_empty() {
        respond(descartes.answer(run, Vec::new(), false, caller).await?.to_json())
    } else if !client::has_forms(request) {
        respond(unanswered(&outcome, NO_FORMS))
    } else if client::has_session(request) {
        respond(show_and_wait(call, run, fields::request(questions)?).await?)
    } else {
        let form = InputRequest::Elicitation(fields::request(questions)?);
        Ok(InputRequiredResult::from_input_requests([(KEY.to_owned(), form)].into()).into())
    }
}

async fn show_and_wait(
    call: &Call<'_>,
    run: &RunId,
    form: ElicitRequest,
) -> Result<Value, Refusal> {
    let open = call.forms.get_or_show(run, |withdrawal| {
        let (descartes, run) = (call.descartes.clone(), run.clone());
        let caller = call.caller.clone().with_cancellation(withdrawal.clone());
        let peer = call.request.peer.clone();
        async move {
            let shown = tokio::time::timeout(
                LONGEST_OPEN,
                client::ask(&peer, ServerRequest::ElicitRequest(form)),
            );
            let filled = match withdrawal.run_until_cancelled(shown).await {
                Some(Ok(Ok(ClientResult::ElicitResult(filled)))) => Some(filled),
                _ => None,
            };
            record(&descartes, &run, filled, &caller).await
        }
    });
    // The rest of the wait is for building the result and sending it.
    let wait = call.descartes.settings().wait.mul_f32(0.9);
    tokio::select! {
        result = open.result => result,
        () = tokio::time::sleep(wait) => Ok(unanswered(&call.descartes.report(run).await?, STILL_OPEN)),
        () = call.request.ct.cancelled() => {
            open.withdrawal.cancel();
            Err(Error::Cancelled(run.clone()).into())
        }
    }
}

async fn record(
    descartes: &Descartes,
    run: &RunId,
    filled: Option<ElicitResult>,
    caller: &Caller,
) -> Result<Value, Refusal> {
    let now = descartes.inspect(run).await?;
    let open = now.report().doubt_log.iter().filter(|entry| entry.status.is_open());
    let decisions = filled.map(|filled| fields::decisions(&filled, open.map(|entry| entry.id)));
    match decisions.filter(|decisions| !decisions.is_empty()) {
        Some(decisions) => Ok(descartes.answer(run, decisions, false, caller).await?.to_json()),
        None => Ok(unanswered(&now, UNANSWERED)),
    }
}

/// The report, with what to do about its questions.
fn unanswered(outcome: &Outcome, advice: &str) -> Value {
    let mut result = outcome.to_json();
    result["answered"] = json!([]);
    result["hint"] = match (outcome.state(), result["hint"].as_str()) {
        (State::Finished, _) | (_, None) => advice.into(),
        (_, Some(unfinished)) => format!("{advice} {unfinished}").into(),
    };
    result
}
