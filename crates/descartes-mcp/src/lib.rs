//! The Descartes MCP server: a thin adapter from the protocol to [`descartes_engine`].
//!
//! It speaks every revision that rmcp does, over standard input and output.
//!
//! ```no_run
//! use descartes_engine::{Descartes, Settings};
//!
//! # async fn serve() -> Result<(), Box<dyn std::error::Error>> {
//! descartes_mcp::serve_stdio(Descartes::new(Settings::from_env(None)?)).await?;
//! # Ok(())
//! # }
//! ```

mod client;
mod form;
mod notifier;
mod refusal;
mod roots;
mod runtime;
mod sampling;
mod server;
mod stdio;
mod tools;
mod verbose;

use std::io::{self, IsTerminal, Write};

use descartes_engine::Descartes;
use rmcp::ServiceExt;
use rmcp::service::{QuitReason, ServerInitializeError};

pub use crate::runtime::block_on;
use crate::server::Server;
use crate::stdio::Stdio;
pub use crate::verbose::log_if_verbose;

const TERMINAL_HINT: &str = "\
Descartes is waiting for an MCP client on standard input. Ctrl-C stops it.
  To add it to Claude Code:  claude mcp add descartes -- descartes
  To doubt a plan here:      descartes doubt PLAN.md
  For everything else:       descartes --help";

/// Why the server stopped before its client was done.
#[derive(Debug, thiserror::Error)]
#[error("the MCP session broke off: {0}")]
pub struct ServeError(String);

/// Serves one client on standard input and output, until the input ends or Ctrl-C is pressed.
///
/// It calls [`log_if_verbose`], so install a `tracing` subscriber of your own before it.
///
/// # Errors
/// The handshake failed, or the output could not be written. Bad input is answered, and is no error.
pub async fn serve_stdio(descartes: Descartes) -> Result<(), ServeError> {
    log_if_verbose(descartes.settings());
    if io::stdin().is_terminal() {
        tell_operator(TERMINAL_HINT);
    }
    for warning in &descartes.settings().warnings {
        tell_operator(&format!("warning: {warning}"));
    }
    tokio::select! {
        // First, so that the signal is being watched before the client hears anything.
        biased;
        Ok(()) = tokio::signal::ctrl_c() => Ok(()),
        ended = session(Server::new(descartes)) => ended,
    }
}

async fn session(server: Server) -> Result<(), ServeError> {
    let running = match server.serve(Stdio::open()).await {
        Ok(running) => running,
        Err(ServerInitializeError::ConnectionClosed(_)) => return Ok(()),
        Err(error) => return Err(ServeError(error.to_string())),
    };
    match running.waiting().await {
        Ok(QuitReason::JoinError(error)) | Err(error) => Err(ServeError(error.to_string())),
        Ok(_) => Ok(()),
    }
}

/// Unlike `eprintln!`, this survives a host that has closed standard error.
fn tell_operator(line: &str) {
    let _ = writeln!(io::stderr(), "{line}");
}
