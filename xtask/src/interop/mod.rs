//! Whole runs through real MCP clients.
//!
//! One scripted [`agent`] makes the calls and judges the results. A client only carries them, and
//! the [`tap`] records which protocol revision it spoke. The [`plugin`] has checks of its own.

pub(crate) mod agent;
mod claude_code;
mod messages_api;
mod peers;
mod plugin;
mod sandbox;
mod sdk;
pub(crate) mod tap;

use std::env;
use std::path::{self, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use self::peers::Peers;
use self::sandbox::Sandbox;
use crate::cargo::{self, Profile};

const MODERN: &str = "2026-07-28";
const LEGACY: &str = "2025-11-25";

/// How long a client may take over a check, on a busy machine.
const PATIENCE: Duration = Duration::from_secs(120);

const CHECKS: &[Check] = &[
    Check::on(MODERN, "claude-code", claude_code::by_default),
    Check::on(LEGACY, "claude-code-legacy", claude_code::with_legacy_handshake),
    Check::on(MODERN, "typescript-v2", sdk::typescript_v2),
    Check::on(LEGACY, "typescript-v1", sdk::typescript_v1),
    Check::on(MODERN, "python", sdk::python),
    Check::untapped("plugin-validates", plugin::validates),
    Check::untapped("plugin-skill", plugin::skill::reaches_a_verdict),
    Check::untapped("plugin-skill-refused-root", plugin::skill::reports_a_refused_root),
    Check::untapped("plugin-skill-worktree", plugin::skill::doubts_in_a_worktree),
    Check::untapped("plugin-added-folder", plugin::calls::reads_an_added_folder),
    Check::untapped("plugin-audit", plugin::calls::audit_finds_a_gap),
    Check::untapped("plugin-gate", plugin::gate::sends_back_a_false_path),
    Check::untapped("plugin-gate-full", plugin::gate::sends_back_an_undoubted_plan),
    Check::untapped("plugin-without-binary", plugin::gate::says_how_to_install),
];

struct Check {
    name: &'static str,
    /// The revision on which every tool call must travel, where the tap is there to see it.
    revision: Option<&'static str>,
    run: Run,
}

type Run = fn(&Peers, &Sandbox) -> Result<()>;

impl Check {
    const fn on(revision: &'static str, name: &'static str, run: Run) -> Self {
        Self { name, revision: Some(revision), run }
    }

    const fn untapped(name: &'static str, run: Run) -> Self {
        Self { name, revision: None, run }
    }
}

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Run only the checks whose names contain this
    #[arg(default_value = "")]
    filter: String,
    /// Test this `descartes` binary instead of building one
    #[arg(long, value_name = "FILE")]
    server: Option<PathBuf>,
    /// Set on the second launch, inside the network namespace, to where the peers are installed.
    #[arg(long, hide = true, requires = "server")]
    isolated_with: Option<PathBuf>,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    // Asked first, since the build below may replace this executable.
    let xtask = env::current_exe()?;
    let checks: Vec<_> = CHECKS.iter().filter(|check| check.name.contains(&args.filter)).collect();
    let names: Vec<_> = CHECKS.iter().map(|check| check.name).collect();
    ensure!(!checks.is_empty(), "no check matches `{}`: try {}", args.filter, names.join(", "));

    let server = match &args.server {
        Some(server) => path::absolute(server)?,
        None => cargo::build_descartes(Profile::Test)?,
    };
    let folder = match &args.isolated_with {
        Some(folder) => folder.clone(),
        None => cargo::workspace()?.target_directory.join("interop"),
    };
    let peers = Peers::install(&folder)?;

    if args.isolated_with.is_none() {
        if loopback_only().arg("true").output().is_ok_and(|probe| probe.status.success()) {
            println!("in a network namespace that has only loopback:");
            let mut again = loopback_only();
            again.arg(&xtask).args(["interop", &args.filter]);
            again.arg("--server").arg(&server).arg("--isolated-with").arg(&folder);
            ensure!(again.status()?.success(), "interop failed");
            return Ok(());
        }
        println!("on the host's network, since `unshare` and `ip` can make no namespace here:");
    }

    let mut failed = 0;
    for Check { name, revision, run } in checks {
        let start = Instant::now();
        let sandbox = Sandbox::new(&xtask, &server)?;
        let outcome = run(&peers, &sandbox).and_then(|()| {
            revision.map_or(Ok(()), |revision| tap::expect_revision(&sandbox.wire(), revision))
        });
        let on = revision.map(|revision| format!(" on {revision}")).unwrap_or_default();
        match outcome {
            Ok(()) => println!("ok      {name}{on} ({:.1?})", start.elapsed()),
            Err(error) => {
                failed += 1;
                println!("FAILED  {name}{on}: {error:#}");
                println!("        its files are kept in {}", sandbox.keep().display());
            }
        }
    }
    ensure!(failed == 0, "{failed} of the checks failed");
    Ok(())
}

/// A command that runs its arguments with no network but loopback.
fn loopback_only() -> Command {
    let mut command = Command::new("unshare");
    command.args(["--map-root-user", "--net", "sh", "-c"]);
    command.args([r#"PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@""#, "sh"]);
    command
}
