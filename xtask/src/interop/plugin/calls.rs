//! Single calls of the plugin's tools.

use std::fs;

use anyhow::{Result, ensure};
use serde_json::json;

use super::session::Session;
use crate::interop::{Peers, Sandbox};
use crate::process;

pub(in crate::interop) fn reads_an_added_folder(peers: &Peers, sandbox: &Sandbox) -> Result<()> {
    let library = sandbox.path("library");
    fs::create_dir(&library)?;
    fs::write(library.join("backoff.rs"), "pub fn next_delay() {}\n")?;

    let arguments = ["--add-dir", &library.display().to_string()];
    let session = Session { prompt: "Check the plan.", gate: "", arguments: &arguments };
    let plan = json!({"plan": "Reuse the existing `next_delay()`."});
    let (_, checked) = session.call(peers, sandbox, "check", &plan)?;
    ensure!(checked["findings"][0]["status"] == "found", "the folder was not read: {checked}");
    Ok(())
}

pub(in crate::interop) fn audit_finds_a_gap(peers: &Peers, sandbox: &Sandbox) -> Result<()> {
    fs::write(sandbox.path("repo/links.md"), "- [x] Create `expiry.py` with `ends_at()`.\n")?;
    process::commit_all(|| sandbox.command("git"))?;
    fs::write(sandbox.path("repo/expiry.py"), "DAY = 86400\n")?;

    let session = Session { prompt: "/descartes:audit links.md HEAD", gate: "", arguments: &[] };
    let input = json!({"plan_path": "links.md", "base": "HEAD"});
    let (told, audit) = session.call(peers, sandbox, "audit", &input)?;
    ensure!(told.contains("What the user gave: links.md HEAD"), "the skill did not load");
    let worst = &audit["findings"][0];
    ensure!(worst["reference"] == "ends_at()" && worst["status"] == "not_built", "wrong: {audit}");
    Ok(())
}
