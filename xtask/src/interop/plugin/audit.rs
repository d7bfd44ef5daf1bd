//! `/descartes:audit`, on a build that left a function out.

use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::TOOL_PREFIX;
use super::session::{self, Session};
use crate::interop::messages_api::{Turn, tool_results};
use crate::interop::{Peers, Sandbox, claude_code};
use crate::process;

pub(in crate::interop) fn finds_what_is_not_built(peers: &Peers, sandbox: &Sandbox) -> Result<()> {
    sandbox.install_server()?;
    let project = sandbox.path("repo");
    fs::write(project.join("links.md"), "- [x] Create `expiry.py` with `ends_at()`.\n")?;
    for arguments in ["init --quiet", "add --all", "commit --quiet --message Plan"] {
        let mut git = Command::new("git");
        git.args([
            "-c",
            "user.name=Test",
            "-c",
            "user.email=test@example.com",
            "-c",
            "commit.gpgSign=false",
        ]);
        process::output(git.current_dir(&project).args(arguments.split(' ')))?;
    }
    fs::write(project.join("expiry.py"), "DAY = 86400\n")?;

    let mut audit = Value::Null;
    let session = Session { prompt: "/descartes:audit links.md HEAD", gate: "", arguments: &[] };
    session.run(peers, sandbox, |request| {
        let Some(result) = tool_results(request).last() else {
            let told = request["messages"].to_string();
            ensure!(told.contains("What the user gave: links.md HEAD"), "the skill did not load");
            let input = json!({"plan_path": "links.md", "base": "HEAD"});
            return Ok(Turn::UseTool { name: format!("{TOOL_PREFIX}audit"), input });
        };
        audit = claude_code::seen(result)?;
        Ok(session::leave())
    })?;
    let worst = &audit["findings"][0];
    ensure!(
        worst["reference"] == "ends_at()" && worst["status"] == "not_built",
        "a wrong audit: {audit}"
    );
    Ok(())
}
