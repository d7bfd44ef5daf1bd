//! `descartes verdict`

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use descartes_core::{Verdict, limits};
use descartes_engine::Descartes;
use descartes_repo::RECORD_KEY;

use crate::exit::Exit;
use crate::input::Input;
use crate::named_run;
use crate::render::Format;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A run's id, a file that holds its record or its JSON result, or - for standard input
    run: Input,
    /// The repository that a record is held against [default: this one]
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
    /// How to print the verdict
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(super) async fn run(args: Args, descartes: &Descartes) -> Result<Exit> {
    let verdict = verdict(&args.run, args.root.as_deref(), descartes).await?;
    args.format.verdict(&verdict)?;
    Ok(Exit::from(&verdict))
}

async fn verdict(input: &Input, root: Option<&Path>, descartes: &Descartes) -> Result<Verdict> {
    if let Some(run) = named_run::stored_id(input, root, descartes).await? {
        return Ok(descartes.verdict(&run).await?);
    }
    let text = input.read("result", limits::CONTEXT_BYTES)?;
    if text.contains(&format!("\"{RECORD_KEY}\":")) {
        let record = text.parse().map_err(|cause| anyhow!("{input}: {cause}"))?;
        return Ok(descartes.open_record(record, root).await?.verdict());
    }
    ensure!(root.is_none(), "--root is for a record: set DESCARTES_ROOT for other JSON");
    let result = serde_json::from_str(&text);
    let result = result.map_err(|cause| {
        anyhow!("{input} is not JSON ({cause}): pass a run's id, or its `--format json` output")
    })?;
    Ok(descartes.verdict_of(&result).await?)
}
