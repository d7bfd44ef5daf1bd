//! `descartes step`

use std::ffi::OsString;
use std::io::{self, IsTerminal};

use anyhow::Result;
use descartes_core::limits;
use descartes_engine::{Descartes, NamedContext, RunId, TaskReply};

use crate::caller;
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
    /// Evidence to add to the run, cited as context:NAME; may be repeated
    #[arg(long, value_name = "NAME=FILE", value_parser = named)]
    context: Vec<(String, Input)>,
    #[command(flatten)]
    view: View,
}

fn named(argument: &str) -> Result<(String, Input), &'static str> {
    let (name, file) = argument.split_once('=').ok_or("write it as NAME=FILE")?;
    Ok((name.to_owned(), OsString::from(file).into()))
}

pub(super) async fn run(args: Args, descartes: &Descartes) -> Result<Exit> {
    let is_taken = Input::any_piped(args.context.iter().map(|(_, input)| input).chain(&args.file))?;
    let read = |(name, input): &(String, Input)| {
        Ok(NamedContext::new(name, input.read("context", limits::CONTEXT_BYTES)?))
    };
    let context = args.context.iter().map(read).collect::<Result<_>>()?;

    let may_be_piped = !is_taken && !io::stdin().is_terminal();
    let input = args.file.or_else(|| may_be_piped.then_some(Input::Stdin));
    let replies = match input {
        Some(input) => TaskReply::list_from_json(input.read("replies", REPLIES_BYTES)?.into())?,
        None => Vec::new(),
    };
    let outcome = descartes
        .step_with_context(&args.run, replies, context, &caller::watching(descartes))
        .await?;
    args.view.outcome(&outcome)?;
    Ok(Exit::from(&outcome))
}
