//! Standard output, which gets whole lines in the order in which they were given.

use std::io::{self, Write};
use std::thread;

use serde::Serialize;
use tokio::sync::{mpsc, oneshot};

type Job = (io::Result<Vec<u8>>, oneshot::Sender<io::Result<()>>);

/// A thread does the writing, so a call that is dropped never leaves half a line.
pub(super) struct Output(mpsc::UnboundedSender<Job>);

/// A line on its way. It is written whether or not anyone waits.
pub(super) struct Written(oneshot::Receiver<io::Result<()>>);

impl Output {
    pub(super) fn open() -> Self {
        let (sender, mut jobs) = mpsc::unbounded_channel::<Job>();
        thread::spawn(move || {
            while let Some((bytes, done)) = jobs.blocking_recv() {
                let mut stdout = io::stdout().lock();
                let written = bytes.and_then(|it| stdout.write_all(&it));
                let _ = done.send(written.and_then(|()| stdout.flush()));
            }
        });
        Self(sender)
    }

    pub(super) fn write(&self, message: &impl Serialize) -> Written {
        self.queue(serde_json::to_vec(message).map_err(io::Error::from).map(|mut line| {
            line.push(b'\n');
            line
        }))
    }

    /// Done once every earlier line is.
    pub(super) fn flush(&self) -> Written {
        self.queue(Ok(Vec::new()))
    }

    fn queue(&self, bytes: io::Result<Vec<u8>>) -> Written {
        let (done, outcome) = oneshot::channel();
        // If the thread is gone, `done` is dropped, and whoever waits hears of it.
        let _ = self.0.send((bytes, done));
        Written(outcome)
    }
}

impl Written {
    pub(super) async fn wait(self) -> io::Result<()> {
        self.0.await.unwrap_or_else(|_| Err(io::ErrorKind::BrokenPipe.into()))
    }
}
