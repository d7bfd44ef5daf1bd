//! `descartes --demo`: recorded replies for an example, through the real loop and verifier.
//!
//! It reads none of the user's settings, so it sends nothing anywhere and leaves their store alone.

mod example;
mod recording;

use std::io::{self, IsTerminal};
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use descartes_core::TaskKind;
use descartes_engine::{Caller, Descartes, DoubtRequest, Outcome, Settings, State};

use self::recording::Recording;
use crate::exit::Exit;
use crate::render::{Live, View};

const MOST_STEPS: usize = 20;
/// Long enough to read what each reply changed.
const PAUSE: Duration = Duration::from_millis(1100);

/// The example's plan is blocked on a question, but showing that is a success.
pub(crate) async fn run(view: &View) -> Result<Exit> {
    let folder = tempfile::tempdir().map_err(|cause| {
        anyhow!("the demo cannot make a temporary folder ({cause}): check TMPDIR")
    })?;
    // Ctrl-C ends the replay, and not the process, so that the folder is still removed.
    tokio::select! {
        outcome = replay(folder.path()) => view.recording(&outcome?).map(|()| Exit::Clear),
        Ok(()) = tokio::signal::ctrl_c() => Ok(Exit::Blocked),
    }
}

async fn replay(folder: &Path) -> Result<Outcome> {
    example::unpack(&folder.join("repo"))?;
    let path = |name| folder.join(name).display().to_string();
    let descartes = Descartes::new(Settings::from_vars([
        ("DESCARTES_ENGINE", "host".into()),
        ("DESCARTES_HOME", path("store")),
        ("DESCARTES_ROOT", path("repo")),
    ]));
    let recording = Recording::load()?;
    let live = io::stdout().is_terminal().then(Live::on_stderr).flatten();

    let caller = Caller::command_line();
    let mut outcome = descartes.doubt(DoubtRequest::plan(example::PLAN), &caller).await?;
    for _ in 0..MOST_STEPS {
        if outcome.state() == State::Finished {
            return Ok(outcome);
        }
        if let (Some(live), Some(task)) = (&live, outcome.tasks().first()) {
            live.show(format!("{} (a recording)", activity(task.kind())), outcome.report().clone());
            tokio::time::sleep(PAUSE).await;
        }
        let replies = outcome.tasks().iter().map(|task| recording.reply_to(task)).collect();
        outcome = descartes.step(outcome.run_id(), replies, &caller).await?;
    }
    bail!("the demo's recording does not fit this release: report this, with `descartes --version`")
}

fn activity(task: TaskKind) -> &'static str {
    match task {
        TaskKind::Judge => "weighing the evidence",
        TaskKind::Revise => "revising the plan",
        _ => "raising doubts",
    }
}
