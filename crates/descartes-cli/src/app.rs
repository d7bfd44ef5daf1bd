//! What every command works with.

use std::path::Path;

use anyhow::Result;
use descartes_engine::{Caller, CancellationToken, Descartes, Settings};

use crate::output;
use crate::render::Live;

pub(crate) struct App {
    pub(crate) descartes: Descartes,
}

impl App {
    pub(crate) fn new(env_file: Option<&Path>) -> Result<Self> {
        Ok(Self { descartes: Descartes::new(Settings::from_env(env_file)?) })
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
        if self.descartes.settings().verbose {
            caller.with_progress(|now| output::remark("descartes", &now.message))
        } else if let Some(live) = Live::on_stderr() {
            caller.with_progress(move |now| live.show(now.message, now.report))
        } else {
            caller
        }
    }
}
