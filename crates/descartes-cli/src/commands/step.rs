//! `descartes step`

use std::io::{self, IsTerminal};

use anyhow::Result;
use descartes_core::limits;
use descartes_engine::{RunId, TaskReply};

use crate::app::App;
use crate::exit::Exit;
use crate::input::Input;
use crate::render::View;

/// Room for a wave of replies. The engine holds each one to its own limit.
const REPLIES_BYTES: usize = 8 * limits::REPLY_BYTES;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The run's id
    run: RunId,
    /// JSON: [{"task": ID, "reply": {...}}], {"replies": [...]}, or one {"task", "reply"}
    /// [default: standard input, unless it is a terminal]
    file: Option<Input>,
    #[command(flatten)]
    view: View,
}

pub(super) async fn run(args: Args, app: &App) -> Result<Exit> {
    let input = args.file.or_else(|| (!io::stdin().is_terminal()).then_some(Input::Stdin));
    let replies = match input {
        Some(input) => TaskReply::list_from_json(input.read("replies", REPLIES_BYTES)?.into())?,
        None => Vec::new(),
    };
    let outcome = app.descartes.step(&args.run, replies, &app.caller()).await?;
    args.view.outcome(&outcome)?;
    Ok(Exit::from(&outcome))
}
