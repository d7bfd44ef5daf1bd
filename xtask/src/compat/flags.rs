//! The commands, with their operands and flags, from their help.

use anyhow::Result;

use super::surface::Surface;
use crate::process::{self, Project};

/// Observes the command at `path`, and all below it.
pub(super) fn observe(project: &Project, path: &[&str], surface: &mut Surface) -> Result<()> {
    // Unlike `--help`, this gives each entry one line.
    let help = process::output(project.descartes().args(path).arg("-h"))?;
    read(&if path.is_empty() { "descartes".into() } else { path.join(" ") }, &help, surface);
    let names = section(&help, "Commands:").filter_map(|entry| entry.split(' ').next());
    for name in names.filter(|name| *name != "help") {
        observe(project, &[path, &[name]].concat(), surface)?;
    }
    Ok(())
}

pub(super) fn read(command: &str, help: &str, surface: &mut Surface) {
    let owner = format!("command {command}");
    // An operand goes by its place, since no caller writes its name.
    for (place, entry) in (1..).zip(section(help, "Arguments:")) {
        let operand = format!("operand {command} {place}");
        if entry.starts_with('<') {
            surface.require(&operand, &owner);
        }
        if head(entry).ends_with("...") {
            surface.add(format!("{operand} repeats"));
        }
        read_values(&format!("{command} {place}"), entry, surface);
        surface.add(operand);
    }
    let usage = help.lines().find(|line| line.starts_with("Usage:")).unwrap_or_default();
    for entry in section(help, "Options:") {
        let value = if head(entry).contains('<') { " VALUE" } else { "" };
        for name in head(entry).split([',', ' ']).filter(|word| word.starts_with('-')) {
            surface.add(format!("flag {command} {name}{value}"));
            if usage.split(' ').any(|word| word == name) {
                surface.require(&format!("flag {command} {name}"), &owner);
            }
            read_values(&format!("{command} {name}"), entry, surface);
        }
    }
    surface.add(owner);
}

fn read_values(argument: &str, entry: &str, surface: &mut Surface) {
    let noted = |label| Some(entry.split_once(label)?.1.split_once(']')?.0);
    for value in noted("[possible values: ").into_iter().flat_map(|list| list.split(", ")) {
        surface.add(format!("value {argument} {value}"));
    }
    // A default of several words is a description, which may be reworded.
    if let Some(value) = noted("[default: ").filter(|value| !value.contains(' ')) {
        surface.add(format!("default {argument} {value}"));
    }
}

fn section<'a>(help: &'a str, heading: &'a str) -> impl Iterator<Item = &'a str> {
    let below = help.lines().skip_while(move |line| *line != heading).skip(1);
    below.take_while(|line| !line.is_empty()).map(str::trim)
}

/// An entry without its description.
fn head(entry: &str) -> &str {
    entry.split("  ").next().unwrap_or(entry)
}
