//! `descartes doubt`

use std::path::PathBuf;

use anyhow::{Result, bail};
use descartes_core::limits;
use descartes_engine::{Descartes, DoubtRequest, Engine, State};

use crate::exit::Exit;
use crate::input::{Input, Plan};
use crate::render::View;
use crate::{caller, output};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The plan's file, files or folder, or - for standard input
    #[arg(required_unless_present = "prompt", conflicts_with = "prompt")]
    plan: Vec<Input>,
    /// The plan's text, or a task to draft a plan for
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    prompt: Option<String>,
    /// The repository to read [default: the one around the working folder]
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
    /// More evidence, such as a log or a spec; may be repeated
    #[arg(long, value_name = "FILE")]
    context: Vec<Input>,
    /// Who does the doubting; `host` hands the tasks to you [default: by what is configured]
    #[arg(long)]
    engine: Option<Engine>,
    /// The most passes to make, up to 20
    #[arg(long, value_name = "N", default_value_t = limits::PASSES)]
    max_passes: u32,
    /// Block until every part of the plan and every related file is accounted for
    #[arg(long)]
    strict: bool,
    /// Keep this run's JSON short: only tasks, then the verdict, questions and edits
    #[arg(long)]
    compact: bool,
    /// Once the run is finished, write its corrections to the plan's own files
    #[arg(long, conflicts_with = "prompt")]
    apply: bool,
    #[command(flatten)]
    view: View,
}

pub(super) async fn run(args: Args, descartes: &Descartes) -> Result<Exit> {
    Input::any_piped(args.plan.iter().chain(&args.context))?;
    let mut request = match args.prompt {
        Some(prompt) => DoubtRequest::prompt(prompt),
        None => match Plan::of(&args.plan)? {
            Plan::Paths(paths) => DoubtRequest::plan_files(paths),
            Plan::Text(_) if args.apply => {
                bail!("--apply needs the plan in a file: name that file")
            }
            Plan::Text(text) => DoubtRequest::plan(text),
        },
    };
    let context = args.context.iter().map(|input| input.read("context", limits::CONTEXT_BYTES));
    request.context = context.collect::<Result<Vec<_>>>()?.join("\n");
    request.root = args.root;
    request.engine = args.engine;
    request.max_passes = args.max_passes;
    request.strict = args.strict;
    request.compact = args.compact;

    let outcome = descartes.doubt(request, &caller::watching(descartes)).await?;
    args.view.outcome(&outcome)?;
    let run = outcome.run_id();
    if args.apply && outcome.state() == State::Finished {
        let corrections = descartes.corrections(run).await?;
        corrections.write()?;
        output::remark("descartes", &super::apply::summary(&corrections));
    } else if args.apply {
        let remedy = format!("once the run is finished, `descartes apply {run}` does that");
        output::remark("descartes", &format!("nothing was written: {remedy}"));
    }
    Ok(Exit::from(&outcome))
}
