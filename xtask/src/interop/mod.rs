//! Whole runs through real MCP clients.
//!
//! One scripted [`agent`] makes the calls and judges the results. A client only carries them, and
//! the [`tap`] records which protocol revision it spoke.

mod agent;
mod claude_code;
mod messages_api;
mod peers;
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
    Check { name: "claude-code", revision: MODERN, run: claude_code::by_default },
    Check { name: "claude-code-legacy", revision: LEGACY, run: claude_code::with_legacy_handshake },
    Check { name: "typescript-v2", revision: MODERN, run: sdk::typescript_v2 },
    Check { name: "typescript-v1", revision: LEGACY, run: sdk::typescript_v1 },
    Check { name: "python", revision: MODERN, run: sdk::python },
];

struct Check {
    name: &'static str,
    /// The revision on which every tool call must travel.
    revision: &'static str,
    run: fn(&Peers, &Sandbox) -> Result<()>,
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
        match run(&peers, &sandbox).and_then(|()| tap::expect_revision(&sandbox.wire(), revision)) {
            Ok(()) => println!("ok      {name} on {revision} ({:.1?})", start.elapsed()),
            Err(error) => {
                failed += 1;
                println!("FAILED  {name} on {revision}: {error:#}");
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
