//! The project's chores, run as `cargo xtask NAME`.

#![expect(clippy::print_stdout, reason = "standard output carries each chore's results")]

mod bench;
mod cargo;
mod interop;
mod process;
mod tidy;

use clap::Parser;

/// The project's chores.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Chore {
    /// Measure the product against its targets
    Bench(bench::Args),
    /// Complete a run through Claude Code and the official MCP clients
    Interop(interop::Args),
    /// Check that the core has no I/O and that the crates stay layered
    Tidy,
    #[command(hide = true)]
    Tap(interop::tap::Args),
}

fn main() -> anyhow::Result<()> {
    match Chore::parse() {
        Chore::Bench(args) => bench::run(args),
        Chore::Interop(args) => interop::run(&args),
        Chore::Tidy => tidy::run(),
        Chore::Tap(args) => interop::tap::run(&args),
    }
}
