//! The public API, against mock servers on loopback.
#![cfg(test)]
#![cfg(all(
    feature = "anthropic",
    feature = "claude-cli",
    feature = "fireworks",
    feature = "openai",
    feature = "openrouter"
))]

mod answers;
mod anthropic;
#[cfg(unix)]
mod claude_cli;
mod failures;
mod fireworks;
mod keys;
mod openrouter;
mod requests;
mod service;
mod support;
mod transport;
