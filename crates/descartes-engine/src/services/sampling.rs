//! The MCP client's own model, held to the same bounds as a provider.

use std::sync::Arc;
use std::time::Duration;

use descartes_backends::{BackendError, Chat, ErrorKind, Meter, Reasoner, async_trait};
use descartes_core::limits;
use tokio::sync::Semaphore;

pub(super) struct Bounded {
    pub(super) sampler: Arc<dyn Reasoner>,
    pub(super) turns: Arc<Semaphore>,
    pub(super) deadline: Duration,
}

#[async_trait]
impl Reasoner for Bounded {
    fn model(&self) -> String {
        self.sampler.model()
    }

    async fn complete(&self, chat: &Chat, meter: &Meter) -> Result<String, BackendError> {
        let _turn = self.turns.acquire().await;
        let answer = tokio::time::timeout(self.deadline, self.sampler.complete(chat, meter));
        let text = answer.await.map_err(|_| {
            let seconds = self.deadline.as_secs_f64();
            BackendError::new(
                ErrorKind::TimedOut,
                format!("The client did not answer a sampling request within {seconds} s"),
                "Allow the request in the client, raise DESCARTES_TIMEOUT, or set \
                 DESCARTES_ENGINE=host",
            )
        })??;
        if text.len() > limits::REPLY_BYTES {
            let cause = "The client's model sent a reply past the limit of 4 MiB";
            return Err(BackendError::new(ErrorKind::TooLarge, cause, "Try again"));
        }
        Ok(text)
    }
}
