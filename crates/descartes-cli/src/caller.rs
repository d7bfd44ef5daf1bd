//! The user at the terminal, as the engine sees them.

use descartes_engine::{Caller, CancellationToken, Descartes};

use crate::render::Live;

/// A caller that Ctrl-C cancels, and whose run draws itself in a terminal until the next write.
/// Ask for one for each call, and after reading input, which Ctrl-C must still end.
pub(crate) fn watching(descartes: &Descartes) -> Caller {
    let token = CancellationToken::new();
    let caller = Caller::command_line().with_cancellation(token.clone());
    tokio::spawn(async move {
        if tokio::signal::ctrl_c().await.is_ok() {
            token.cancel();
        }
    });
    match Live::on_stderr().filter(|_| !descartes.settings().verbose) {
        Some(live) => caller.with_progress(move |now| live.show(now.message, now.report)),
        None => caller,
    }
}
