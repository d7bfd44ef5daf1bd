//! Tries an installed binary, far from the checkout.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use crate::interop::agent::{self, Call};
use crate::process;

pub(super) fn run(binary: &Path) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    agent::write_repository(&folder.join("repo"))?;
    let descartes = |args: &[&str]| -> Result<String> {
        let mut command = Command::new(binary);
        process::isolate(&mut command, &folder.join("home"));
        process::verdict(command.args(args).current_dir(folder.join("repo")))
            .with_context(|| format!("in `descartes {}`", args[0]))
    };

    let mut results: Vec<Value> = Vec::new();
    while let Some(Call { name, arguments }) = agent::next_call(&results)? {
        let text = |field: &str| arguments[field].as_str().unwrap_or_default();
        let args = match name {
            "doubt" => vec!["--engine=host", "--prompt", text("prompt")],
            "step" => {
                fs::write(folder.join("replies.json"), arguments["replies"].to_string())?;
                vec![text("run_id"), "../replies.json"]
            }
            "verdict" => vec![text("run_id")],
            _ => bail!("the trial has no command for `{name}`"),
        };
        let printed = descartes(&[&[name, "--format=json"], &args[..]].concat())?;
        results.push(serde_json::from_str(&printed).context("the command printed no JSON")?);
    }

    // The demo and the report's page need every file that is built into the binary.
    let page = descartes(&["--demo", "--format=html"])?;
    ensure!(page.contains("stockroom") && page.contains("</html>"), "the demo gave no report");
    Ok(())
}
