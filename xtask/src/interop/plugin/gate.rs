//! The hook on `ExitPlanMode`.

use anyhow::{Result, ensure};
use serde_json::Value;

use super::session::{self, Session, Shown};
use crate::interop::{Peers, Sandbox, agent, messages_api};

const FALSE_PATH: &str = "src/htp.rs";

fn plan(path: &str) -> String {
    format!("# Log retries\n\n1. Modify `{path}` to log each retry.\n2. Warn after the last.\n")
}

pub(in crate::interop) fn sends_back_a_false_path(peers: &Peers, sandbox: &Sandbox) -> Result<()> {
    sandbox.install_server()?;
    let sound = plan(agent::SOURCE);
    let (shown, refusals) = submit(peers, sandbox, "", &[&plan(FALSE_PATH), &sound])?;
    ensure!(
        matches!(&refusals[..], [why] if why.contains(FALSE_PATH) && why.contains(agent::SOURCE)),
        "one refusal should name the false path and the right one: {refusals:?}"
    );
    ensure!(shown.plans() == [&sound], "only the corrected plan should reach the user");
    Ok(())
}

pub(in crate::interop) fn sends_back_an_undoubted_plan(
    peers: &Peers,
    sandbox: &Sandbox,
) -> Result<()> {
    sandbox.install_server()?;
    let sound = plan(agent::SOURCE);
    let (shown, refusals) = submit(peers, sandbox, "full", &[&sound, &sound])?;
    ensure!(
        matches!(&refusals[..], [why] if why.contains("doubt")),
        "one refusal should ask for the plan to be doubted: {refusals:?}"
    );
    ensure!(shown.plans() == [&sound], "a plan that comes again is for the user to judge");
    Ok(())
}

pub(in crate::interop) fn says_how_to_install(peers: &Peers, sandbox: &Sandbox) -> Result<()> {
    let unchecked = plan(FALSE_PATH);
    let (shown, _) = submit(peers, sandbox, "", &[&unchecked])?;
    let notices = &shown.notices;
    ensure!(
        notices.len() == 2 && notices.iter().all(|notice| notice.contains("cargo install")),
        "the user should be told at the start and at the gate: {notices:?}"
    );
    ensure!(shown.plans() == [&unchecked], "the plan should be neither approved nor refused");
    Ok(())
}

/// Tries to leave plan mode with each plan in turn. Returns the errors that the model was shown.
fn submit(
    peers: &Peers,
    sandbox: &Sandbox,
    gate: &str,
    plans: &[&str],
) -> Result<(Shown, Vec<String>)> {
    let mut refusals = Vec::new();
    let session = Session { prompt: "Plan how to log retries.", gate, arguments: &[] };
    let shown = session.run(peers, sandbox, |request| {
        let results: Vec<&Value> = messages_api::tool_results(request).collect();
        let errors = results.iter().filter(|result| result["is_error"] == true);
        refusals = errors.map(|error| error["content"].to_string()).collect();
        match plans.get(results.len() / 2) {
            Some(plan) if results.len().is_multiple_of(2) => session::write_plan(request, plan),
            Some(_) => Ok(session::exit_plan_mode()),
            None => Ok(session::leave()),
        }
    })?;
    Ok((shown, refusals))
}
