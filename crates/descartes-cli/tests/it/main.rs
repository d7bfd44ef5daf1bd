//! Tests of the real `descartes` binary.

#![cfg(test)]

mod added_context;
mod after;
mod agent;
mod answering;
mod approval;
mod checking;
mod client;
mod command_line;
mod contracts;
mod durability;
mod elicitation;
mod gate;
mod grounding;
mod mcp_bad_input;
mod mcp_protocol;
mod model;
mod plan_files;
mod project;
mod released;
mod remembering;
mod rendering;
mod sampling;
mod secrets;
mod setup;
mod staleness;
mod terminal;
mod workspace;
