//! What a result tells its reader to do next.

use descartes_core::{Report, Stop, Task};

use crate::types::caller::FrontEnd;
use crate::{Outcome, RunId, State};

const WAIT: &str =
    "The run is not finished. Call `step` with this `run_id` and no replies to wait for it.";
const GET_TASKS: &str =
    "The run is not finished. Call `step` with this `run_id` and no replies to get its tasks.";
const STALE: &str = "The approval is stale, and `blocking_questions` says why. Do not start on the \
    plan: `doubt` it again.";
const RECORD: &str = "This is a record, which cannot be stepped or answered. Go by `proceed`. After the build, \
    `audit` tells the changes that the plan meant from the others.";
const FAILED: &str = "The plan was not checked, so this is no approval. Tell the user what `note` \
    says. Once the cause is fixed, `step` with this `run_id` tries again.";
const UNREVISED: &str = "Do not start on the plan yet: it does not follow what the user decided. Tell \
    them what `note` says. Passing their answer to `answer` again asks for the edit again.";
const BLOCKED: &str = "Do not start on the plan yet. Tell the user what `blocking_questions` says. \
    If they decide an `unexamined` doubt, pass their words to `answer`.";
const CALL_ANSWER: &str = "call `answer` with this `run_id` and `answers`: [{\"id\": the question's \
    id, \"answer\": their words}]";

/// Who should do `tasks`, and how to hand in the replies.
pub(super) fn instruction(
    run: &RunId,
    front_end: FrontEnd,
    tasks: &[Task],
    held_back: usize,
) -> String {
    let (fetch, send) = match front_end {
        FrontEnd::Mcp => (
            "call `step` with no replies".to_owned(),
            format!("call `step` with `run_id` \"{run}\" and `replies`"),
        ),
        FrontEnd::CommandLine => (
            format!("run `descartes step {run} </dev/null`"),
            format!("run `descartes step {run} FILE`, where FILE holds"),
        ),
    };
    let more = match held_back {
        0 => String::new(),
        count => format!(" Tasks still to come after these: {count}."),
    };
    let hand_in = format!(
        "Then {send}: [{{\"task\": the task's id, \"reply\": the object that it asks for}}], one \
         for each task.{more} Go on until `state` is \"finished\""
    );
    if tasks.iter().any(Task::wants_fresh_reader) {
        format!(
            "This pass belongs to a reader who has had no hand in the plan or this run. If you \
             have, start a new agent and give it only the run id, to {fetch} for the task. If you \
             cannot start one, do it yourself, reading the code anew. {hand_in}."
        )
    } else {
        format!(
            "Do these tasks yourself, now, before you ask the user anything or start on the plan. \
             {hand_in}; any questions in a report before then are provisional."
        )
    }
}

/// The next move after a result that hands out no tasks.
pub(super) fn hint(outcome: &Outcome) -> String {
    let mut sentences = match outcome.state() {
        State::Working => return WAIT.into(),
        State::NeedsReplies => return GET_TASKS.into(),
        State::Finished if outcome.is_from_record() => return RECORD.into(),
        State::Finished => vec![next_move(outcome)],
    };
    sentences.extend(outcome.report().coverage.shortfall());
    sentences.extend(where_the_plan_is(outcome));
    sentences.join(" ")
}

fn next_move(outcome: &Outcome) -> String {
    let report = outcome.report();
    if outcome.standing.verdict.proceed {
        return go_ahead(report);
    }
    if outcome.standing.is_stale {
        return STALE.into();
    }
    let ask = ask_user(outcome);
    match (report.stop, report.questions.is_empty()) {
        (Some(Stop::Failed), true) => FAILED.into(),
        (Some(Stop::Failed), false) => format!("{FAILED} {ask}"),
        (Some(Stop::Unrevised), true) => UNREVISED.into(),
        (_, true) => BLOCKED.into(),
        (_, false) => format!("Do not start on the plan yet. {ask}"),
    }
}

fn go_ahead(report: &Report) -> String {
    let plan = if report.edits.is_empty() {
        "Go ahead with the plan."
    } else {
        "Go ahead with the revised plan, and tell the user what its `edits` changed."
    };
    let checks =
        if report.deferred.is_empty() { "" } else { " Check each `deferred` doubt as you build." };
    format!("{plan}{checks}")
}

fn ask_user(outcome: &Outcome) -> String {
    let command = format!("run `descartes answer {} ID=\"their words\" ...`", outcome.run_id());
    let (answer, accept_risk, accept_rest) = if outcome.call.is_command() {
        (&*command, "--accept-risk ID", "--accept-rest")
    } else {
        (CALL_ANSWER, "accept_risk: true", "accept_rest: true")
    };
    format!(
        "Put `questions` to the user, with their options and recommendations, and do not answer \
         for them. Then {answer}. Use `{accept_risk}` for one that they choose to leave \
         unverified, and `{accept_rest}` only if they say to take the recommendations. A question \
         that they skip stays open."
    )
}

/// How to get the corrected plan, if the result does not carry it as the user keeps it.
fn where_the_plan_is(outcome: &Outcome) -> Option<String> {
    let (run, is_command) = (outcome.run_id(), outcome.call.is_command());
    if outcome.run.plan_paths.is_joined() && !outcome.report().edits.is_empty() {
        let command = format!("`descartes report {run} --file NAME`");
        let how = if is_command { &command } else { "`report` with `file`" };
        Some(format!("{how} gives each of the plan's `files`, corrected."))
    } else if outcome.is_compact() {
        let command = format!("`descartes report {run} --plan`");
        let how = if is_command { &command } else { "`report` with `plan_page` 1" };
        Some(format!("{how} gives the plan."))
    } else {
        None
    }
}
