//! The settings. The binary cannot list them, so their names come from `.env.example`.

use std::fs;

use anyhow::Result;
use serde_json::Value;

use super::surface::Surface;
use crate::cargo;
use crate::process::{self, Project};

pub(super) fn observe(project: &Project, surface: &mut Surface) -> Result<()> {
    let example = fs::read_to_string(cargo::root().join(".env.example"))?;
    let lines = example.lines().filter(|line| !line.starts_with('#'));
    let names = Vec::from_iter(lines.filter_map(|line| Some(line.split_once('=')?.0)));

    // A warning about a bad value shows that the binary still reads the setting.
    let mut doubt = project.descartes();
    doubt.args(["doubt", "plan.md", "--engine=host", "--format=json", "--full"]);
    let takes_any_text = |name: &str| ["_KEY", "_URL", "_HOME"].iter().any(|it| name.ends_with(it));
    doubt.envs(names.iter().filter(|name| !takes_any_text(name)).map(|name| (name, "?")));
    let result: Value = serde_json::from_str(&process::verdict(&mut doubt)?)?;
    let warnings = result["warnings"].to_string();

    for name in names {
        surface.add(format!("setting {name}"));
        if warnings.contains(&format!("{name} ")) {
            surface.add(format!("setting {name} validated"));
        }
    }
    Ok(())
}
