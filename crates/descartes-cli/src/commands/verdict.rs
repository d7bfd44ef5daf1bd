//! `descartes verdict`

use anyhow::{Result, anyhow};
use descartes_core::{Verdict, limits};
use descartes_engine::{Descartes, Error};

use crate::app::App;
use crate::exit::Exit;
use crate::input::Input;
use crate::render::Format;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A run's id, a file that holds its JSON result, or - for standard input
    run: Input,
    /// How to print the verdict
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(super) async fn run(args: Args, app: &App) -> Result<Exit> {
    let verdict = verdict(&args.run, &app.descartes).await?;
    args.format.verdict(&verdict)?;
    Ok(Exit::from(&verdict))
}

async fn verdict(input: &Input, descartes: &Descartes) -> Result<Verdict> {
    // A stored run outranks a file of the same name.
    if let Input::File(path) = input
        && let Ok(run) = path.to_string_lossy().parse()
    {
        match descartes.verdict(&run).await {
            Err(Error::UnknownRun(_)) if path.is_file() => {}
            stored => return Ok(stored?),
        }
    }
    let result = serde_json::from_str(&input.read("result", limits::CONTEXT_BYTES)?);
    let result = result.map_err(|cause| {
        anyhow!("{input} is not JSON ({cause}): pass a run's id, or its `--format json` output")
    })?;
    Ok(descartes.verdict_of(&result).await?)
}
