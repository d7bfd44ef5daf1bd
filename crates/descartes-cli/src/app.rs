//! What every command works with.

use std::path::Path;

use anyhow::Result;
use descartes_engine::{Caller, CancellationToken, Descartes, Settings};

use crate::render::Live;

pub(crate) struct App {
    pub(crate) descartes: Descartes,
}

impl App {
    pub(crate) fn new(env_file: Option<&Path>) -> Result<Self> {
        let settings = Settings::from_env(env_file)?;
        descartes_mcp::log_if_verbose(&settings);
        Ok(Self { descartes: Descartes::new(settings) })
    }

    /// A caller that Ctrl-C cancels, and whose run draws itself in a terminal until the next write.
    /// Ask for one for each call, and after reading input, which Ctrl-C must still end.
    pub(crate) fn caller(&self) -> Caller {
        let token = CancellationToken::new();
        let caller = Caller::command_line().with_cancellation(token.clone());
        tokio::spawn(async move {
            if tokio::signal::ctrl_c().await.is_ok() {
                token.cancel();
            }
        });
        match Live::on_stderr().filter(|_| !self.descartes.settings().verbose) {
            Some(live) => caller.with_progress(move |now| live.show(now.message, now.report)),
            None => caller,
        }
    }
}
