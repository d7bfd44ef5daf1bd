//! Make the landing page and the README's picture, both from the demo's real output.

mod page;
mod picture;

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::cargo::{self, Binary, Profile};
use crate::process;

const PICTURE: &str = "docs/demo.svg";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The repository's public address, for the page's links and commands
    #[arg(long, value_name = "URL")]
    repository: Option<String>,
    /// Fail if the README's picture is out of date, instead of replacing it
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    binary: Binary,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let binary = args.binary.or_build(Profile::Test)?;
    let picture = picture::draw(&demo(&binary, "text")?)?;
    let report = serde_json::from_str(&demo(&binary, "json")?)?;

    let site = cargo::workspace()?.target_directory.join("site");
    fs::create_dir_all(&site)?;
    fs::write(site.join("index.html"), page::render(&report, args.repository.as_deref())?)?;
    fs::write(site.join("report.html"), demo(&binary, "html")?)?;
    fs::write(site.join("demo.svg"), &picture)?;
    println!("wrote {}", site.join("index.html").display());

    let committed = cargo::root().join(PICTURE);
    if args.check {
        let is_fresh = fs::read_to_string(committed).is_ok_and(|old| old == picture);
        ensure!(is_fresh, "{PICTURE} no longer shows what the demo prints: run `cargo xtask site`");
    } else {
        fs::write(&committed, picture)?;
        println!("wrote {}", committed.display());
    }
    Ok(())
}

fn demo(binary: &Path, format: &str) -> Result<String> {
    let mut demo = Command::new(binary);
    demo.args(["--demo", "--format", format]).env_clear().env("CLICOLOR_FORCE", "1");
    process::output(&mut demo)
}
