//! Writing to the user. No command touches standard output or standard error in another way.

pub(crate) mod inert;
mod overlay;

use std::io::{self, ErrorKind, IsTerminal, Write};

use anyhow::{Result, bail};
use serde_json::Value;

pub(crate) use self::overlay::Overlay;

/// The widest that text is set, and the narrowest.
const WIDTH: usize = 80;
const LEAST_WIDTH: usize = 40;

/// Writes a result. A reader that has left, such as `head`, changes nothing, not even the exit
/// status: a blocked plan must not pass because its report was cut short.
pub(crate) fn print(text: &str) -> Result<()> {
    write(io::stdout().lock(), text)
}

/// Writes a result that holds styles. They reach only a terminal, unless `NO_COLOR`, `CLICOLOR` or
/// `CLICOLOR_FORCE` says otherwise.
pub(crate) fn print_styled(text: &str) -> Result<()> {
    write(anstream::stdout().lock(), text)
}

/// How many columns a result may fill.
pub(crate) fn width() -> usize {
    let size = console::Term::stdout().size_checked();
    size.map_or(WIDTH, |(_, columns)| usize::from(columns).clamp(LEAST_WIDTH, WIDTH))
}

fn write(mut stdout: impl Write, text: &str) -> Result<()> {
    overlay::wipe();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            bail!("cannot write the result: {cause}")
        }
        _ => Ok(()),
    }
}

/// Writes JSON: indented for a person, and on one line for a program or an agent.
pub(crate) fn print_json(json: &Value) -> Result<()> {
    let text = if io::stdout().is_terminal() { format!("{json:#}\n") } else { format!("{json}\n") };
    print(&inert::json(&text))
}

/// Writes a document: exactly to a file or a pipe, and made inert to a terminal.
pub(crate) fn print_document(text: &str) -> Result<()> {
    if io::stdout().is_terminal() { print(&inert::text(text)) } else { print(text) }
}

/// Writes a labelled line to standard error, if that is still open.
pub(crate) fn remark(label: &str, text: &str) {
    overlay::wipe();
    let _ = writeln!(io::stderr(), "{label}: {}", inert::text(text));
}
