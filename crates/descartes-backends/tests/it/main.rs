//! The public API, against mock servers on loopback.
#![cfg(test)]
#![cfg(feature = "openai")]

mod answers;
mod failures;
mod keys;
mod requests;
mod support;
mod transport;
