//! `/descartes:doubt`, with scripted models that do as the skill and the agent say.
//!
//! This shows that Claude Code lets those steps through, not that a real model takes them.

mod author;
mod doubter;
mod script;
mod watch;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use self::author::Author;
use self::watch::Watch;
use super::TOOL_PREFIX;
use super::session::{Session, Shown};
use crate::interop::messages_api::Turn;
use crate::interop::{Peers, Sandbox, agent};
use crate::process;

const PLAN_FILE: &str = "plan.md";
const AGENT_OPENING: &str = "Someone else wrote this plan";
const SKILL_OPENING: &str = "Take a plan through Descartes";

pub(in crate::interop) fn reaches_a_verdict(peers: &Peers, sandbox: &Sandbox) -> Result<()> {
    let (shown, _, watch) = invoke(peers, sandbox, &sandbox.path("repo"), false)?;

    // The third doubter writes the edit for the user's answer, and the fourth reads it.
    let work = watch.work();
    let expected = [&["pass", "account"][..], &["pass"], &["revise"], &["pass"]];
    ensure!(work == expected, "the doubters should have done {expected:?}, and did {work:?}");

    let asked = shown.asked_about();
    ensure!(
        asked == ["AskUserQuestion", &format!("{TOOL_PREFIX}answer"), "ExitPlanMode"],
        "the user should see only the question, their answer and the plan: {asked:?}"
    );
    let plans = shown.plans();
    ensure!(
        matches!(plans[..], [plan] if plan.starts_with(&script::corrected_plan())),
        "the user should be shown the corrected plan: {plans:?}"
    );
    Ok(())
}

pub(in crate::interop) fn reports_a_refused_root(peers: &Peers, sandbox: &Sandbox) -> Result<()> {
    let elsewhere = sandbox.path("another-project");
    fs::create_dir(&elsewhere)?;
    let (shown, author, watch) = invoke(peers, sandbox, &elsewhere, false)?;

    let error = author.error().unwrap_or_default();
    ensure!(
        error.contains("another-project is outside this server's root"),
        "the server's refusal should reach the skill: {error}"
    );
    ensure!(watch.work().concat().is_empty(), "the plan was doubted against another tree");
    ensure!(shown.plans().is_empty(), "an unchecked plan was put to the user");
    Ok(())
}

/// The server stays in the main checkout, which lacks the file that the plan names.
pub(in crate::interop) fn doubts_in_a_worktree(peers: &Peers, sandbox: &Sandbox) -> Result<()> {
    let worktree = sandbox.path("repo/.claude/worktrees/retries");
    let add_worktree = ["worktree", "add", "--quiet", &worktree.display().to_string()];
    process::commit_all(|| sandbox.command("git"))?;
    process::output(sandbox.command("git").args(add_worktree))?;
    fs::remove_file(sandbox.path("repo").join(agent::SOURCE))?;
    fs::write(sandbox.path("repo/src/main.rs"), "fn main() {}\n")?;

    let (shown, _, _) = invoke(peers, sandbox, &worktree, true)?;
    let plans = shown.plans();
    ensure!(
        matches!(plans[..], [plan] if plan.starts_with(&script::corrected_plan())),
        "the gate should let the corrected plan by: {plans:?}"
    );
    ensure!(shown.notices.is_empty(), "the gate should have nothing to say: {:?}", shown.notices);
    Ok(())
}

/// Runs the skill on the script's plan, in a conversation that is working in `root`, or moves there.
fn invoke(
    peers: &Peers,
    sandbox: &Sandbox,
    root: &Path,
    moves: bool,
) -> Result<(Shown, Author, Watch)> {
    sandbox.install_server()?;
    let plan = sandbox.path("repo").join(PLAN_FILE);
    fs::write(&plan, script::plan())?;
    let (mut author, mut watch) = (Author::new(&plan, root, moves), Watch::default());
    // At its strictest, the gate lets the plan out only if it finds this run's verdict.
    let session =
        Session { prompt: &format!("/descartes:doubt {PLAN_FILE}"), gate: "full", arguments: &[] };
    let shown = session.run(peers, sandbox, |request| {
        if request["system"].to_string().contains(AGENT_OPENING) {
            watch.see(request).and_then(|()| doubter::turn(request)).context("in a doubter")
        } else {
            author.turn(request).context("in the skill")
        }
    })?;
    Ok((shown, author, watch))
}

fn descartes(tool: &str, input: Value) -> Turn {
    Turn::UseTool { name: format!("{TOOL_PREFIX}{tool}"), input }
}

/// The name of a call or a tool, without the plugin's prefix.
fn tool_name(block: &Value) -> &str {
    block["name"].as_str().unwrap_or_default().trim_start_matches(TOOL_PREFIX)
}
