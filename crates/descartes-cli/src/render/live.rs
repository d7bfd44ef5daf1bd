//! The spinner and the tree that draw themselves on standard error while a run goes.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::thread;
use std::time::Instant;

use descartes_core::Report;

use super::terminal::frame::{Frame, TICK};
use crate::output::Overlay;

/// It disappears when it is dropped, or as soon as anything else is written.
pub(crate) struct Live {
    updates: Sender<(String, Report)>,
    overlay: Overlay,
}

impl Live {
    /// `None` unless standard error is a terminal that can move its cursor.
    pub(crate) fn on_stderr() -> Option<Self> {
        if !io::stderr().is_terminal() || console::is_dumb() {
            return None;
        }
        let ((updates, received), overlay) = (mpsc::channel(), Overlay::open());
        let canvas = overlay.clone();
        thread::Builder::new().spawn(move || animate(&received, &canvas)).ok()?;
        Some(Self { updates, overlay })
    }

    /// Never blocks.
    pub(crate) fn show(&self, activity: String, report: Report) {
        let _ = self.updates.send((activity, report));
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        self.overlay.close();
    }
}

fn animate(updates: &Receiver<(String, Report)>, overlay: &Overlay) {
    let Ok(mut latest) = updates.recv() else { return };
    let (start, mut revealed) = (Instant::now(), 0);
    loop {
        // Waiting first spares a run that ends at once from a flicker.
        thread::sleep(TICK);
        loop {
            match updates.try_recv() {
                Ok(newer) => latest = newer,
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => return,
            }
        }
        let (activity, report) = &latest;
        revealed = report.doubt_log.len().min(revealed + 1);
        let frame = Frame { report, activity, elapsed: start.elapsed(), revealed };
        overlay.draw(|width, height| frame.draw(width, height));
    }
}
