//! Reading typed values from variables. No warning repeats a value, since it may be a misplaced key.

use std::collections::HashMap;
use std::fmt::Display;
use std::io;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use super::Provider;
use super::env_file::{self, EnvFile};
use super::folders::expand_home;

const YEAR_SECONDS: f64 = 365.0 * 24.0 * 3600.0;

pub(super) struct Vars {
    values: HashMap<String, String>,
    warnings: Vec<String>,
}

impl Vars {
    pub(super) fn new(pairs: impl Iterator<Item = (String, String)>) -> Self {
        Self { values: pairs.filter_map(if_set).collect(), warnings: Vec::new() }
    }

    /// Takes from a `.env` file whatever is still unset.
    pub(super) fn fill_from(&mut self, file: &Path) -> io::Result<()> {
        let EnvFile { pairs, bad_lines } = env_file::read(file)?;
        if let [first, others @ ..] = &bad_lines[..] {
            let more = match others.len() {
                0 => String::new(),
                count => format!(", and {count} more,"),
            };
            self.warn(format!(
                "line {first} of {}{more} could not be read: write NAME=value, and close each quote",
                file.display()
            ));
        }
        let mut found: HashMap<_, _> = pairs.into_iter().filter_map(if_set).collect();
        found.extend(self.values.drain());
        self.values = found;
        Ok(())
    }

    pub(super) fn fill_from_optional(&mut self, file: &Path) {
        if let Err(cause) = self.fill_from(file)
            && cause.kind() != io::ErrorKind::NotFound
        {
            self.warn(format!("{} was not used: {cause}", file.display()));
        }
    }

    pub(super) fn warn(&mut self, warning: String) {
        self.warnings.push(warning);
    }

    pub(super) fn into_warnings(self) -> Vec<String> {
        self.warnings
    }

    pub(super) fn text(&self, name: &str) -> Option<String> {
        self.values.get(name).cloned()
    }

    pub(super) fn list(&self, name: &str) -> Vec<String> {
        let items = self.values.get(name).into_iter().flat_map(|list| list.split(','));
        items.map(str::trim).filter(|item| !item.is_empty()).map(String::from).collect()
    }

    pub(super) fn user_home(&self) -> Option<&Path> {
        self.values.get("HOME").or_else(|| self.values.get("USERPROFILE")).map(Path::new)
    }

    /// An absolute path. `~` is expanded, since no shell reads an MCP client's configuration.
    pub(super) fn path(&self, name: &str) -> Option<PathBuf> {
        let path = Path::new(self.values.get(name)?);
        std::path::absolute(expand_home(path, self.user_home())).ok()
    }

    pub(super) fn parse<T>(
        &mut self,
        name: &str,
        expected: &str,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> Option<T> {
        let parsed = parse(self.values.get(name)?);
        if parsed.is_none() {
            self.warn(format!("{name} must be {expected}, so its default is used"));
        }
        parsed
    }

    pub(super) fn number<T>(&mut self, name: &str, range: RangeInclusive<T>) -> Option<T>
    where
        T: FromStr + PartialOrd + Display,
    {
        let expected = format!("a number from {} to {}", range.start(), range.end());
        self.parse(name, &expected, |value| value.parse().ok().filter(|n| range.contains(n)))
    }

    pub(super) fn seconds(&mut self, name: &str, least: f64, default: u64) -> Duration {
        let seconds = self.number(name, least..=YEAR_SECONDS);
        seconds.map_or(Duration::from_secs(default), Duration::from_secs_f64)
    }

    /// A bad address is kept, to fail where it is used: the default would send the user's text and
    /// key to a service that they had routed around.
    pub(super) fn provider(&self, prefix: &str) -> Provider {
        Provider {
            base_url: self.text(&format!("{prefix}_BASE_URL")),
            key: self.text(&format!("{prefix}_API_KEY")).map(Into::into),
        }
    }
}

/// Hosts pass `${NAME}` on as it is when they have no value to put in its place.
fn if_set((name, value): (String, String)) -> Option<(String, String)> {
    let value = value.trim();
    let is_placeholder = value.starts_with("${") && value.ends_with('}');
    (!value.is_empty() && !is_placeholder).then(|| (name, value.to_owned()))
}
