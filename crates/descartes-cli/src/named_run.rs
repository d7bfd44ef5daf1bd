//! A run as the command line names it: by its id, or by the file of its record.

use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use descartes_engine::{Descartes, Error, RECORD_BYTES, Record, RunId};

use crate::input::Input;

pub(crate) enum NamedRun {
    Stored(RunId),
    Record(Box<Record>),
}

impl NamedRun {
    pub(crate) async fn of(
        input: &Input,
        root: Option<&Path>,
        descartes: &Descartes,
    ) -> Result<Self> {
        match stored_id(input, root, descartes).await? {
            Some(id) => Ok(Self::Stored(id)),
            None => Ok(Self::Record(Box::new(record(input)?))),
        }
    }
}

/// The id that `input` is taken for. A stored run outranks a file of the same name.
pub(crate) async fn stored_id(
    input: &Input,
    root: Option<&Path>,
    descartes: &Descartes,
) -> Result<Option<RunId>> {
    let Input::File(path) = input else { return Ok(None) };
    let Ok(id) = path.to_string_lossy().parse() else { return Ok(None) };
    if path.is_file() && matches!(descartes.inspect(&id).await, Err(Error::UnknownRun(_))) {
        return Ok(None);
    }
    ensure!(
        root.is_none(),
        "--root cannot be used with a run's id, since a run knows its repository"
    );
    Ok(Some(id))
}

pub(crate) fn record(input: &Input) -> Result<Record> {
    input.read("record", RECORD_BYTES)?.parse().map_err(|cause| anyhow!("{input}: {cause}"))
}
