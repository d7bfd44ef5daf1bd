//! Tests of the real `descartes` binary.

#![cfg(test)]

mod client;
mod command_line;
mod durability;
mod mcp_bad_input;
mod mcp_protocol;
mod model;
mod project;
mod rendering;
