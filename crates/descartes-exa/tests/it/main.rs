//! The client against a loopback server that keeps to Exa's contract.

#![allow(clippy::unwrap_used, reason = "a test's helpers may panic as the test itself may")]

mod cache;
mod confidence;
mod failures;
mod requests;
mod support;
