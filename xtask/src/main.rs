//! The project's chores, run as `cargo xtask NAME`.

#![expect(clippy::print_stdout, reason = "standard output carries each chore's results")]

mod bench;
mod cargo;
mod chat;
mod compat;
mod interop;
mod local_model;
mod package;
mod process;
mod site;
mod text;
mod tidy;
mod trial;

use clap::Parser;

/// That of the `descartes` binary, so that what is timed here costs what it costs there.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The project's chores.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Chore {
    /// Measure the product against its targets
    Bench(bench::Args),
    /// Check that programs written against the release keep working
    Compat(compat::Args),
    /// Complete a run through Claude Code and the official MCP clients
    Interop(interop::Args),
    /// Take a run through a real model server on this machine
    LocalModel(local_model::Args),
    /// Install from git and from the packaged crates, and try each result
    Package(package::Args),
    /// Make the landing page and the README's picture
    Site(site::Args),
    /// Check that the core has no I/O and that the crates stay layered
    Tidy,
    /// Set real plans out for reviewers, and score them from a judge's labels
    #[command(subcommand)]
    Trial(trial::Step),
    #[command(hide = true)]
    Tap(interop::tap::Args),
    #[command(hide = true)]
    Cost(bench::growth::cost::Args),
}

fn main() -> anyhow::Result<()> {
    match Chore::parse() {
        Chore::Bench(args) => bench::run(args),
        Chore::Compat(args) => compat::run(&args),
        Chore::Interop(args) => interop::run(&args),
        Chore::LocalModel(args) => local_model::run(&args),
        Chore::Package(args) => package::run(&args),
        Chore::Site(args) => site::run(&args),
        Chore::Tidy => tidy::run(),
        Chore::Trial(step) => trial::run(&step),
        Chore::Tap(args) => interop::tap::run(&args),
        Chore::Cost(args) => bench::growth::cost::run(args),
    }
}
