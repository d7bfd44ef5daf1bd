//! The Claude Code plugin, installed from this checkout as a user would install it.

pub(super) mod calls;
pub(super) mod gate;
mod session;
pub(super) mod skill;

use anyhow::{Result, ensure};

use super::messages_api::MessagesApi;
use super::{Peers, Sandbox, claude_code};
use crate::cargo;

/// What Claude Code puts before the names of the plugin's tools.
const TOOL_PREFIX: &str = "mcp__plugin_descartes_descartes__";

pub(super) fn validates(peers: &Peers, sandbox: &Sandbox) -> Result<()> {
    manage(peers, sandbox, &["validate", "--strict", &checkout()])?;
    manage(peers, sandbox, &["validate", "--strict", &format!("{}/plugin", checkout())])
}

fn install(peers: &Peers, sandbox: &Sandbox) -> Result<()> {
    manage(peers, sandbox, &["marketplace", "add", &checkout()])?;
    manage(peers, sandbox, &["install", "descartes@descartes"])
}

fn checkout() -> String {
    cargo::root().display().to_string()
}

fn manage(peers: &Peers, sandbox: &Sandbox, args: &[&str]) -> Result<()> {
    let api = MessagesApi::start()?;
    let output = claude_code::command(peers, sandbox, &api).arg("plugin").args(args).output()?;
    ensure!(
        output.status.success(),
        "`claude plugin {}` failed:\n{}{}",
        args.join(" "),
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr),
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    /// Claude Code updates an installed plugin only when its version changes.
    #[test]
    fn the_plugin_has_the_version_of_the_workspace() {
        let manifest = include_str!("../../../../plugin/.claude-plugin/plugin.json");
        let manifest: Value = serde_json::from_str(manifest).unwrap();
        assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"));
    }
}
