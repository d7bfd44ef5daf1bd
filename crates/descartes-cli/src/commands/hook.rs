//! `descartes hook`: the plan gate, as a Claude Code `PreToolUse` hook.
//!
//! It always exits with 0, since the host takes a 2 as a refusal of the plan and would repeat it
//! for ever. It has no way to print an approval.

use std::fmt::Display;
use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use descartes_core::limits;
use descartes_engine::{Descartes, Gate, GateDecision, GateRequest};
use serde::Deserialize;
use serde_json::json;

use crate::exit::Exit;
use crate::input::Input;
use crate::output::{self, inert};

const GATED_TOOL: &str = "ExitPlanMode";
const EXPECTED: &str = "`descartes hook` takes the JSON of a PreToolUse hook on standard input";

/// Room for the largest plan, even with all of it escaped.
const EVENT_BYTES: usize = 8 * limits::PLAN_BYTES;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Taken here, since the argument parser would refuse them with a 2.
    #[arg(hide = true, allow_hyphen_values = true, trailing_var_arg = true)]
    unknown: Vec<std::ffi::OsString>,
}

#[derive(Deserialize)]
struct Event {
    session_id: Option<String>,
    cwd: Option<PathBuf>,
    tool_name: Option<String>,
    #[serde(default)]
    tool_input: serde_json::Value,
}

pub(super) async fn run(args: Args, descartes: &Descartes) -> Exit {
    // Read even when the gate is off, so that the host's write does not fail.
    let request = request(&args);
    if descartes.settings().gate == Gate::Off {
        return Exit::Clear;
    }
    for warning in &descartes.settings().warnings {
        output::remark("warning", warning);
    }
    match request {
        Ok(Some(request)) => respond(descartes.gate(request).await),
        Ok(None) => Exit::Clear,
        Err(cause) => could_not_check(&cause),
    }
}

pub(crate) fn could_not_check(cause: &impl Display) -> Exit {
    let cause = cause.to_string();
    respond(GateDecision::Tell(format!(
        "Descartes could not check this plan, which is no approval: {cause:.600}."
    )))
}

/// `None` for a tool that is none of the gate's business.
fn request(args: &Args) -> Result<Option<GateRequest>> {
    ensure!(args.unknown.is_empty(), "{EXPECTED}, and no arguments");
    ensure!(!io::stdin().is_terminal(), "{EXPECTED}; `descartes check PLAN` checks a file");
    let event = Input::Stdin.read("hook input", EVENT_BYTES)?;
    let event: Event =
        serde_json::from_str(&event).map_err(|cause| anyhow!("{EXPECTED} ({cause})"))?;
    if event.tool_name.is_some_and(|tool| tool != GATED_TOOL) {
        return Ok(None);
    }
    let (plan, file) =
        (event.tool_input["plan"].as_str(), event.tool_input["planFilePath"].as_str());
    ensure!(plan.or(file).is_some(), "the host sent no `tool_input.plan`");

    let mut request = GateRequest::default();
    request.plan = plan.unwrap_or_default().to_owned();
    request.plan_file = file.map(PathBuf::from);
    request.folder = event.cwd;
    request.session = event.session_id.unwrap_or_default();
    Ok(Some(request))
}

fn respond(decision: GateDecision) -> Exit {
    let response = match decision {
        GateDecision::Silent => return Exit::Clear,
        GateDecision::Tell(message) => json!({"systemMessage": inert::text(&message)}),
        GateDecision::Deny(reason) => json!({"hookSpecificOutput": {
            "hookEventName": "PreToolUse",
            "permissionDecision": "deny",
            "permissionDecisionReason": inert::text(&reason),
        }}),
    };
    // A host that has stopped listening cannot be told so.
    let _ = output::print_json(&response);
    Exit::Clear
}
