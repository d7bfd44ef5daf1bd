//! Reading what a command is given.

use std::ffi::OsString;
use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;

use anyhow::{Result, anyhow, bail, ensure};
use descartes_core::limits;

/// A file, or `-` for standard input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Input {
    Stdin,
    File(PathBuf),
}

impl Input {
    /// The text, in whatever encoding it was saved. `what` names it in errors.
    pub(crate) fn read(&self, what: &str, limit: usize) -> Result<String> {
        let bytes = self.bytes(limit as u64 + 1).map_err(|cause| {
            anyhow!("cannot read the {what} from {self}: {cause}; {}", self.remedy(what))
        })?;
        let mib = limit >> 20;
        ensure!(bytes.len() <= limit, "{self} is past the {what} limit of {mib} MiB: pass less");
        descartes_repo::decode(&bytes)
            .map_err(|cause| anyhow!("cannot read the {what} from {self}: {cause}"))
    }

    /// Whether one of `inputs` is standard input. Two are an error.
    pub(crate) fn any_piped<'a>(inputs: impl Iterator<Item = &'a Self>) -> Result<bool> {
        let piped = inputs.filter(|input| **input == Self::Stdin).count();
        ensure!(piped <= 1, "standard input can be read only once: give `-` once");
        Ok(piped == 1)
    }

    /// Several words that name no file are most likely the text itself.
    fn remedy(&self, what: &str) -> &'static str {
        let is_text = matches!(self, Self::File(path)
            if path.to_string_lossy().contains(char::is_whitespace) && !path.exists());
        match (is_text, what) {
            (true, "plan") => "name a file, or give the text itself to `descartes doubt --prompt`",
            (true, _) => "name a file, or give `-` and pipe the text itself in",
            (false, _) => "name a readable file",
        }
    }

    fn bytes(&self, most: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        match self {
            Self::Stdin => io::stdin().take(most).read_to_end(&mut bytes)?,
            Self::File(path) => File::open(path)?.take(most).read_to_end(&mut bytes)?,
        };
        Ok(bytes)
    }
}

/// A plan as the command line gives it.
pub(crate) enum Plan {
    /// The engine reads these itself, to keep them out of the evidence.
    Paths(Vec<PathBuf>),
    Text(String),
}

impl Plan {
    pub(crate) fn of(inputs: &[Input]) -> Result<Self> {
        let mut paths = Vec::new();
        for input in inputs {
            match input {
                Input::File(path) if path.is_file() || path.is_dir() => paths.push(path.clone()),
                // Standard input, a pipe such as `<(gh issue view 7)`, or a wrong name to report.
                stream if inputs.len() == 1 => {
                    return Ok(Self::Text(stream.read("plan", limits::PLAN_BYTES)?));
                }
                other => bail!("{other} is no file or folder, as each of a plan's parts must be"),
            }
        }
        Ok(Self::Paths(paths))
    }
}

/// A query from its words, or from standard input if the only word is `-`.
pub(crate) fn query(words: &[String]) -> Result<String> {
    match words {
        [only] if only == "-" => Input::Stdin.read("query", limits::PLAN_BYTES),
        _ => Ok(words.join(" ")),
    }
}

impl From<OsString> for Input {
    fn from(argument: OsString) -> Self {
        if argument == "-" { Self::Stdin } else { Self::File(argument.into()) }
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stdin => f.write_str("standard input"),
            Self::File(path) => path.display().fmt(f),
        }
    }
}
