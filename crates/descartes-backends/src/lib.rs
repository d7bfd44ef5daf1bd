//! Language models behind one trait, [`Reasoner`], and the HTTP layer that their clients share.
//!
//! A call gives either the model's whole answer or a [`BackendError`] that states the cause and
//! the remedy. An empty, refused or cut-off answer is an error, whatever the HTTP status was.
//!
//! ```no_run
//! # #[cfg(feature = "openai")]
//! # async fn ask() -> Result<(), descartes_backends::BackendError> {
//! use descartes_backends::{Chat, Http, Meter, OpenAiCompatible, Policy, Reasoner};
//!
//! let http = Http::new(Policy::default());
//! let model = OpenAiCompatible::new(http, "http://localhost:8080/v1", None, None, 8000)?;
//! let meter = Meter::default();
//! let text = model.complete(&Chat::new("Answer in one word.", "Is 9 odd?"), &meter).await?;
//! println!("{text} ({} tokens)", meter.take().output_tokens);
//! # Ok(())
//! # }
//! ```

#![cfg_attr(
    not(all(feature = "anthropic", feature = "fireworks", feature = "openai")),
    allow(dead_code, reason = "each provider uses its own part of the shared code")
)]

#[cfg(feature = "anthropic")]
mod anthropic;
mod cap;
mod chat;
#[cfg(feature = "claude-cli")]
mod claude_cli;
#[cfg(any(feature = "fireworks", feature = "openai", feature = "openrouter"))]
mod completions;
mod error;
#[cfg(feature = "fireworks")]
mod fireworks;
mod http;
mod keys;
mod meter;
#[cfg(feature = "openai")]
mod openai;
#[cfg(feature = "openrouter")]
mod openrouter;
mod setting;
mod signs;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use async_trait::async_trait;
pub use secrecy::SecretString;

#[cfg(feature = "anthropic")]
pub use anthropic::Anthropic;
pub use chat::{Chat, Correction, Schema};
#[cfg(feature = "claude-cli")]
pub use claude_cli::ClaudeCli;
pub use error::{BackendError, ErrorKind};
#[cfg(feature = "fireworks")]
pub use fireworks::Fireworks;
pub use http::{Endpoint, Http, Policy, Response, SettingNames};
#[doc(hidden)]
pub use keys::KeyMask;
pub use meter::{Meter, Metered};
#[cfg(feature = "openai")]
pub use openai::OpenAiCompatible;
#[cfg(feature = "openrouter")]
pub use openrouter::OpenRouter;

/// A language model that answers one [`Chat`] at a time. Calls may run concurrently.
#[async_trait]
pub trait Reasoner: Send + Sync {
    /// The model's name, for reports and warnings.
    fn model(&self) -> String;

    /// Returns the model's whole answer, with its thinking removed, and records on `meter` what
    /// was sent and spent, even on failure. Dropping the future stops the request.
    ///
    /// The text is not checked against the chat's schema: that is the caller's job.
    ///
    /// # Errors
    /// When no whole answer came. Whatever was worth retrying has already been retried.
    async fn complete(&self, chat: &Chat, meter: &Meter) -> Result<String, BackendError>;
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
