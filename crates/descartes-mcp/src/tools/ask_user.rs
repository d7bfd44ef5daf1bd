//! Asking the user directly, by elicitation. Only a form that is accepted decides anything.
//!
//! Up to 2025-11-25 the server sends the form as a request. From 2026-07-28 it returns the form as
//! the call's result, and the client calls again with what the user entered.

use std::time::Duration;

use descartes_core::Report;
use descartes_engine::{Caller, Descartes, Error, NotTaken, Outcome, RunId, State};
use rmcp::model::{ClientResult, ElicitRequest, ElicitResult, InputRequest, ServerRequest};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Call, Response, respond};
use crate::client;
use crate::form::fields;
use crate::refusal::Refusal;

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
const NONE_TAKEN: &str = "Nothing was recorded. Do not answer for the user, or start on the plan.";
const STILL_OPEN: &str = "The user is not done with the form, or the run is still taking in their \
    answers. Do not answer for them, or start on the plan. Call `answer` with only this `run_id` \
    to wait for them; no second form is shown.";
const TELL_THE_USER: &str = "Not all that the user entered in the form was taken: tell them what \
    `not_taken` says. To ask an open question again, call `answer` with only this `run_id`.";

pub(super) async fn ask_user(call: &Call<'_>, run: &RunId) -> Response {
    let Call { descartes, caller, request, forms, .. } = call;
    if let Some(responses) = call.input_responses {
        let filled = responses.get(KEY).and_then(|form| ElicitResult::deserialize(form).ok());
        let mut not_taken = Vec::new();
        let result = record(descartes, run, filled, caller, &mut not_taken).await?;
        return respond(with_not_taken(result, &not_taken));
    }
    let outcome = descartes.report(run).await?;
    let questions = &outcome.report().questions;
    // The user hears what became of one form before they are shown another.
    if questions.is_empty() || forms.has_untold(run) {
        let outcome = descartes.answer(run, Vec::new(), false, caller).await?;
        respond(with_not_taken(outcome.to_json(), &forms.take_untold(run)))
    } else if !client::has_forms(request) {
        respond(unanswered(&outcome, NO_FORMS))
    } else if client::has_session(request) {
        let result = show_and_wait(call, run, fields::request(questions)?).await?;
        respond(with_not_taken(result, &forms.take_untold(run)))
    } else {
        let form = InputRequest::Elicitation(fields::request(questions)?);
        Ok(client::ask_by_result(KEY, form).into())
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
        let (peer, log, forms) = (call.request.peer.clone(), call.log.clone(), call.forms.clone());
        async move {
            let shown = client::ask(&peer, ServerRequest::ElicitRequest(form));
            let shown = tokio::time::timeout(LONGEST_OPEN, shown);
            let filled = match withdrawal.run_until_cancelled(shown).await {
                Some(Ok(Ok(ClientResult::ElicitResult(filled)))) => Some(filled),
                _ => None,
            };
            let mut not_taken = Vec::new();
            let result = record(&descartes, &run, filled, &caller, &mut not_taken).await;
            if let (Err(Refusal(cause)), false) = (&result, withdrawal.is_cancelled()) {
                not_taken.push(NotTaken::new(None, cause));
            }
            // By now there may be no call to return this to.
            forms.keep_untold(&run, &not_taken);
            for NotTaken { why, .. } in not_taken {
                log.warn(&peer, format!("Run {run}: {why}")).await;
            }
            result
        }
    });
    // The rest of the wait is for building the result and sending it.
    let wait = call.descartes.settings().wait.mul_f32(0.9);
    tokio::select! {
        // A refusal tells the caller itself.
        result = open.result => result.inspect_err(|_| drop(call.forms.take_untold(run))),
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
    not_taken: &mut Vec<NotTaken>,
) -> Result<Value, Refusal> {
    let now = descartes.inspect(run).await?;
    // Not only the open doubts: one may have been closed while the form was up.
    let Report { doubt_log, pruned, deferred, .. } = now.report();
    let set_aside = pruned.iter().chain(deferred).map(|doubt| doubt.id);
    let doubts = doubt_log.iter().map(|entry| entry.id).chain(set_aside);
    let decisions = filled.map(|filled| fields::decisions(&filled, doubts, not_taken));
    let decisions = decisions.unwrap_or_default();
    Ok(match descartes.answer_each(run, decisions, caller, not_taken).await? {
        Some(outcome) => outcome.to_json(),
        None => unanswered(&now, if not_taken.is_empty() { UNANSWERED } else { NONE_TAKEN }),
    })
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

pub(super) fn with_not_taken(mut result: Value, not_taken: &[NotTaken]) -> Value {
    if !not_taken.is_empty() {
        result["not_taken"] = json!(not_taken);
        result["hint"] = match result["hint"].as_str() {
            Some(hint) => format!("{hint} {TELL_THE_USER}").into(),
            None => TELL_THE_USER.into(),
        };
    }
    result
}
