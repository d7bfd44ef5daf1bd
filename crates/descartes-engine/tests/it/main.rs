//! The engine through its public API, on temporary folders and a loopback model.

#![allow(clippy::unwrap_used, reason = "a test's helpers may panic as the test itself may")]

mod agent;
mod answers;
mod bad_input;
mod compact;
mod engines;
mod gate;
mod history;
mod memory;
mod model;
mod one_verdict;
mod record;
mod released_store;
mod results;
mod settings;
mod store;
mod support;
mod verdict;
