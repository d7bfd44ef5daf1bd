//! Telling the client how a call is going.

#![expect(deprecated, reason = "clients on revisions before 2026-07-28 still use logging")]

use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use descartes_engine::Caller;
use rmcp::model::{LoggingLevel, LoggingMessageNotificationParam, ProgressNotificationParam};
use rmcp::service::RequestContext;
use rmcp::{Peer, RoleServer};
use tokio::sync::mpsc::{self, UnboundedReceiver};

use crate::client;

/// Which lines a session has turned off. Progress is logged at `info`.
#[derive(Clone, Default)]
pub(crate) struct SessionLog {
    mutes_progress: Arc<AtomicBool>,
    mutes_warnings: Arc<AtomicBool>,
}

impl SessionLog {
    pub(crate) fn set_level(&self, level: LoggingLevel) {
        let admits_warnings =
            admits_info(level) || matches!(level, LoggingLevel::Notice | LoggingLevel::Warning);
        self.mutes_progress.store(!admits_info(level), Ordering::Relaxed);
        self.mutes_warnings.store(!admits_warnings, Ordering::Relaxed);
    }

    /// Logs a line that belongs to no call, so only on a revision that has sessions.
    pub(crate) async fn warn(&self, peer: &Peer<RoleServer>, message: String) {
        if !self.mutes_warnings.load(Ordering::Relaxed) {
            log(peer, LoggingLevel::Warning, message).await;
        }
    }

    /// From 2026-07-28 there is no session, and a request gets log lines only by asking for them.
    fn is_wanted_by(&self, request: &RequestContext<RoleServer>) -> bool {
        if client::has_session(request) {
            !self.mutes_progress.load(Ordering::Relaxed)
        } else {
            request.meta.log_level().is_some_and(admits_info)
        }
    }
}

fn admits_info(level: LoggingLevel) -> bool {
    matches!(level, LoggingLevel::Debug | LoggingLevel::Info)
}

async fn log(peer: &Peer<RoleServer>, level: LoggingLevel, message: String) {
    let line = LoggingMessageNotificationParam::new(level, message.into());
    let _ = peer.notify_logging_message(line.with_logger("descartes")).await;
}

/// Relays one call's progress to all who asked for it.
pub(crate) struct Notifier<'a> {
    request: &'a RequestContext<RoleServer>,
    log: &'a SessionLog,
    messages: UnboundedReceiver<String>,
    sent: u32,
}

impl<'a> Notifier<'a> {
    /// The notifier, and a caller that feeds it and is cancelled with `request`.
    pub(crate) fn new(
        request: &'a RequestContext<RoleServer>,
        log: &'a SessionLog,
    ) -> (Self, Caller) {
        let (sender, messages) = mpsc::unbounded_channel();
        let caller =
            Caller::mcp().with_cancellation(request.ct.clone()).with_progress(move |now| {
                // Nobody listens once the call has returned.
                let _ = sender.send(now.message);
            });
        (Self { request, log, messages, sent: 0 }, caller)
    }

    /// Relays while `work` runs. Every notification goes out before the result does.
    pub(crate) async fn during<T>(mut self, work: impl Future<Output = T>) -> T {
        let mut work = pin!(work);
        let result = loop {
            tokio::select! {
                result = &mut work => break result,
                Some(message) = self.messages.recv() => self.relay(message).await,
            }
        };
        while let Ok(message) = self.messages.try_recv() {
            self.relay(message).await;
        }
        result
    }

    /// A notification that cannot be sent is dropped: it must not fail the call.
    async fn relay(&mut self, message: String) {
        let RequestContext { peer, meta, ct: cancellation, .. } = self.request;
        if cancellation.is_cancelled() {
            return;
        }
        self.sent += 1;
        if let Some(token) = meta.get_progress_token() {
            let progress = ProgressNotificationParam::new(token, self.sent.into());
            let _ = peer.notify_progress(progress.with_message(&message)).await;
        }
        if self.log.is_wanted_by(self.request) {
            log(peer, LoggingLevel::Info, message).await;
        }
    }
}
