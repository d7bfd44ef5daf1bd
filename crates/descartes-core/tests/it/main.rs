//! The loop, through its public interface.
#![allow(clippy::unwrap_used, reason = "a test's helpers may panic as the test does")]

mod convergence;
mod corrections;
mod decisions;
mod failures;
mod judging;
mod memory;
mod overturning;
mod panel;
mod properties;
mod released;
mod released_enums;
mod replies;
mod revising;
mod sharing;
mod sight;
mod verdict;
mod verifier;
mod world;
