//! Evidence outside a run: the check, the search and the web. None of these opens the store.

mod check;
mod ground;
mod search;

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

pub use self::check::{CheckRequest, CheckResult};
pub use self::ground::{Fact, GroundResult};
pub use self::search::SearchResult;
use crate::caller::FrontEnd;
use crate::{Error, RESULT_CHARS, Settings, places};

/// With no repository there is nothing to find, which must not read as "nothing is wrong".
fn required_root(
    settings: &Settings,
    requested: Option<&Path>,
    front_end: FrontEnd,
) -> Result<PathBuf, Error> {
    places::run_root(settings, requested, front_end)?.ok_or_else(|| {
        let remedy = match front_end {
            FrontEnd::Mcp => "start the server with DESCARTES_ROOT set to the project's folder",
            FrontEnd::CommandLine => "name the project's folder with --root or DESCARTES_ROOT",
        };
        Error::invalid("root", format!("there is no repository to look in: {remedy}"))
    })
}

/// Drops items from the end of the list `result[field]` until the result fits [`RESULT_CHARS`], and
/// says so in `omitted`.
fn fit(mut result: Value, field: &str, remedy: &str) -> Value {
    // Hosts count UTF-16 units.
    let size = |value: &Value| value.to_string().encode_utf16().count();
    if size(&result) <= RESULT_CHARS {
        return result;
    }
    let Value::Array(mut items) = result[field].take() else { return result };
    let note = |count: usize| json!([format!("the last {count} of `{field}`: {remedy}")]);
    let total = items.len();
    result["omitted"] = note(total);
    let mut used = size(&result);
    items.retain(|item| {
        used += size(item) + 1;
        used <= RESULT_CHARS
    });
    result["omitted"] = note(total - items.len());
    result[field] = items.into();
    result
}
