//! `DESCARTES_VERBOSE`.

use std::io;

use descartes_engine::Settings;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt;
use tracing_subscriber::prelude::*;

/// If the settings are verbose, prints each step of a run on standard error from now on.
///
/// The steps are `tracing` events at `info`, with the target `descartes`. A program that has
/// installed a global subscriber gets them there, and this does nothing.
pub fn log_if_verbose(settings: &Settings) {
    if settings.verbose {
        // Reporting that standard error is closed would panic.
        let lines = fmt::layer().with_writer(io::stderr).log_internal_errors(false);
        // rmcp has events and spans too.
        let own = Targets::new().with_target("descartes", Level::INFO);
        let lines = lines.without_time().with_level(false);
        let _ = tracing_subscriber::registry().with(lines).with(own).try_init();
    }
}
