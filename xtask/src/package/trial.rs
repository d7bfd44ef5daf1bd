//! Tries an installed binary, far from the checkout.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::interop::agent::{self, Call};
use crate::process::{self, Project};
use crate::text::text;

pub(super) fn run(binary: &Path) -> Result<()> {
    let project = Project::new(binary)?;
    agent::write_repository(&project.path(""))?;
    let mut results = Vec::new();
    while let Some(Call { name, arguments }) = agent::next_call(&results)? {
        let run = text(&arguments["run_id"]);
        results.push(match name {
            "doubt" => {
                project.call(&[name, "--engine=host", "--prompt", text(&arguments["prompt"])])?
            }
            "step" => project.step(run, &arguments["replies"])?,
            _ => project.call(&[name, run])?,
        });
    }

    // The demo and the report's page need every file that is built into the binary.
    let page = process::verdict(project.descartes().args(["--demo", "--format=html"]))?;
    ensure!(page.contains("stockroom") && page.contains("</html>"), "the demo gave no report");
    Ok(())
}
