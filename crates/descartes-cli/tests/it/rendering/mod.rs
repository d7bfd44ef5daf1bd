//! What people read: the demo and the reports, through the real binary.

mod demo;
mod formats;
