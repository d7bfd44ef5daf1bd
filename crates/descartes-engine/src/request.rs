//! The arguments of `doubt` and `step`.

use std::path::PathBuf;

use descartes_core::RequestId;
use serde_json::Value;

use crate::{Engine, Error};

/// What to doubt. Start from a constructor or [`Default`], and set the other fields.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DoubtRequest {
    /// A plan, or a task to draft one for. Not used when there is a `plan_path`.
    pub prompt: String,
    /// Takes `prompt` as the plan even if it has no list or headings.
    pub is_plan: bool,
    /// The plan's file.
    pub plan_path: Option<PathBuf>,
    /// Evidence beyond the repository.
    pub context: String,
    /// The repository, in place of `DESCARTES_ROOT`.
    pub root: Option<PathBuf>,
    /// The ceiling on passes. Zero means 20, and so does any larger number.
    pub max_passes: u32,
    /// The engine, in place of `DESCARTES_ENGINE`.
    pub engine: Option<Engine>,
}

impl DoubtRequest {
    /// A plan if `text` has two or more list items or headings, else a task to draft one for.
    pub fn prompt(text: impl Into<String>) -> Self {
        Self { prompt: text.into(), ..Self::default() }
    }

    /// A plan, whatever its form.
    pub fn plan(text: impl Into<String>) -> Self {
        Self { is_plan: true, ..Self::prompt(text) }
    }

    /// The plan in a file.
    pub fn plan_file(path: impl Into<PathBuf>) -> Self {
        Self { plan_path: Some(path.into()), ..Self::default() }
    }
}

/// An agent's reply to one task.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TaskReply {
    pub(crate) task: RequestId,
    pub(crate) text: String,
}

const SHAPE: &str = r#"{"task": ID, "reply": {...}}"#;

impl TaskReply {
    /// A reply to `task`: a JSON object, or the text of one.
    pub fn new(task: RequestId, reply: impl Into<Value>) -> Self {
        let text = match reply.into() {
            Value::String(text) => text,
            other => other.to_string(),
        };
        Self { task, text }
    }

    /// Reads `[{task, reply}]`. It also takes null, one such object alone, `{replies: [...]}`, and
    /// any number, object or list that was sent as a string.
    ///
    /// # Errors
    /// [`Error::Invalid`], which names the field.
    pub fn list_from_json(replies: Value) -> Result<Vec<Self>, Error> {
        list_from_json(replies, "replies", SHAPE, Self::from_json)
    }

    fn from_json(item: Value, field: &str) -> Result<Self, Error> {
        let Value::Object(mut item) = unquote(item, field, SHAPE)? else {
            return Err(Error::invalid(field, format!("must be {SHAPE}")));
        };
        let Some(task) = item.get("task").and_then(id_from_json) else {
            let problem = format!("must be the `id` of a task in `next.tasks`, as in {SHAPE}");
            return Err(Error::invalid(format!("{field}.task"), problem));
        };
        match item.remove("reply") {
            Some(reply @ (Value::Object(_) | Value::String(_))) => {
                Ok(Self::new(RequestId(task), reply))
            }
            _ => {
                let problem = format!("must be the object that the task asks for, as in {SHAPE}");
                Err(Error::invalid(format!("{field}.reply"), problem))
            }
        }
    }
}

/// Reads the list called `name`, whose items have the given `shape`, however a client wrapped it.
pub(crate) fn list_from_json<T>(
    list: Value,
    name: &str,
    shape: &str,
    read: impl Fn(Value, &str) -> Result<T, Error>,
) -> Result<Vec<T>, Error> {
    let list = match unquote(list, name, shape)? {
        Value::Object(mut call) if call.contains_key(name) => {
            unquote(call.remove(name).unwrap_or_default(), name, shape)?
        }
        other => other,
    };
    let items = match list {
        Value::Null => Vec::new(),
        Value::Array(items) => items,
        item @ Value::Object(_) => vec![item],
        _ => return Err(Error::invalid(name, format!("must be a list of {shape}"))),
    };
    let read = |(index, item)| read(item, &format!("{name}[{index}]"));
    items.into_iter().enumerate().map(read).collect()
}

pub(crate) fn id_from_json(id: &Value) -> Option<u32> {
    match id {
        Value::String(id) => id.trim().parse().ok(),
        other => other.as_u64()?.try_into().ok(),
    }
}

/// Parses JSON that was sent as a string. A blank string is null.
pub(crate) fn unquote(value: Value, field: &str, shape: &str) -> Result<Value, Error> {
    match value {
        Value::String(text) if text.trim().is_empty() => Ok(Value::Null),
        Value::String(text) => serde_json::from_str(&text).map_err(|cause| {
            Error::invalid(field, format!("is not JSON ({cause}): send each one as {shape}"))
        }),
        other => Ok(other),
    }
}
