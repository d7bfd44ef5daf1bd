//! Runs the program within the deadline and the size limit. It is killed when its call is dropped.

use std::io;
use std::process::{Output, Stdio};

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, Command};
use tokio::time::timeout;

use crate::{BackendError, ErrorKind, Policy};

pub(super) const CHECK_BY_HAND: &str = "Check that `claude -p hello` works, and is up to date";

pub(super) fn start(mut command: Command) -> Result<Child, BackendError> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command.kill_on_drop(true).spawn().map_err(|error| {
        let program = command.as_std().get_program().display();
        BackendError::new(
            ErrorKind::Configuration,
            format!("{program} could not be started: {error}"),
            "Install Claude Code and put it on PATH, or change DESCARTES_ENGINE",
        )
    })
}

pub(super) async fn finish(
    mut child: Child,
    prompt: &str,
    policy: &Policy,
) -> Result<Output, BackendError> {
    let stdin = child.stdin.take();
    let write = async move {
        if let Some(mut stdin) = stdin {
            // A program that stops reading says why in its output.
            let _ = stdin.write_all(prompt.as_bytes()).await;
        }
        Ok(())
    };
    let stdout = read(child.stdout.take(), policy.max_reply_bytes);
    let stderr = read(child.stderr.take(), policy.max_reply_bytes);
    let run = async {
        let ((), stdout, stderr) = tokio::try_join!(write, stdout, stderr)?;
        Ok(Output { status: child.wait().await.map_err(broken)?, stdout, stderr })
    };
    timeout(policy.timeout, run).await.unwrap_or_else(|_| {
        Err(BackendError::new(
            ErrorKind::TimedOut,
            format!("Claude Code gave no whole reply within {} s", policy.timeout.as_secs_f64()),
            "Check that `claude -p hello` works, or raise DESCARTES_TIMEOUT",
        ))
    })
}

async fn read(
    pipe: Option<impl AsyncRead + Unpin>,
    max_bytes: usize,
) -> Result<Vec<u8>, BackendError> {
    let mut bytes = Vec::new();
    if let Some(pipe) = pipe {
        let one_too_many = (max_bytes as u64).saturating_add(1);
        pipe.take(one_too_many).read_to_end(&mut bytes).await.map_err(broken)?;
    }
    if bytes.len() > max_bytes {
        let cause = format!("Claude Code wrote past the limit of {max_bytes} bytes");
        return Err(BackendError::new(ErrorKind::TooLarge, cause, CHECK_BY_HAND));
    }
    Ok(bytes)
}

fn broken(error: io::Error) -> BackendError {
    let cause = format!("Claude Code's output could not be read: {error}");
    BackendError::new(ErrorKind::Unreachable, cause, CHECK_BY_HAND)
}
