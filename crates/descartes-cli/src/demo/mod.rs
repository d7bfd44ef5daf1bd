//! `descartes --demo`: recorded replies for an example, through the real loop and verifier.

mod example;
mod recording;

use std::io::{self, IsTerminal};
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use descartes_core::Task;
use descartes_engine::{Caller, Descartes, DoubtRequest, Outcome, State};

use crate::exit::Exit;
use crate::render::{Live, View};
use crate::scratch::Scratch;

const MISFIT: &str =
    "the demo's recording does not fit this release: report this, with `descartes --version`";
/// Long enough to read what each reply changed.
const PAUSE: Duration = Duration::from_millis(1600);

/// The example's plan is blocked on a question, but showing that is a success.
pub(crate) async fn run(view: &View) -> Result<Exit> {
    let scratch = Scratch::with(example::REPOSITORY)?;
    // Ctrl-C ends the replay, and not the process, so that the folder is still removed.
    tokio::select! {
        outcome = replay(scratch.open("store")) => view.recording(&outcome?).map(|()| Exit::Clear),
        Ok(()) = tokio::signal::ctrl_c() => Ok(Exit::Blocked),
    }
}

async fn replay(descartes: Descartes) -> Result<Outcome> {
    let live = io::stdout().is_terminal().then(Live::on_stderr).flatten();

    let caller = Caller::command_line();
    let mut request = DoubtRequest::plan(example::PLAN);
    request.strict = true;
    let mut outcome = descartes.doubt(request, &caller).await?;
    for reply in recording::replies()? {
        let [task] = outcome.tasks() else { bail!(MISFIT) };
        if let Some(live) = &live {
            live.show(format!("{} (a recording)", activity(task)), outcome.report().clone());
            tokio::time::sleep(PAUSE).await;
        }
        let replies = vec![recording::addressed_to(task, reply)];
        outcome = descartes.step(outcome.run_id(), replies, &caller).await?;
    }
    ensure!(outcome.state() == State::Finished, MISFIT);
    Ok(outcome)
}

fn activity(task: &Task) -> &'static str {
    if task.wants_fresh_reader() { "reading the corrected plan" } else { "raising doubts" }
}
