//! Reading replies, answers and contexts as clients really send them.

use descartes_core::{Decision, DoubtId, RequestId, Via};
use serde_json::Value;

use super::Object;
use crate::{Error, NamedContext, TaskReply};

impl TaskReply {
    /// Reads `[{task, reply}]`. It also takes null, one such object alone, `{replies: [...]}`, and
    /// any number, object or list that was sent as a string.
    ///
    /// # Errors
    /// [`Error::Invalid`], which names the field.
    pub fn list_from_json(replies: Value) -> Result<Vec<Self>, Error> {
        read_list(replies, "replies", r#"{"task": ID, "reply": {...}}"#, |mut item| {
            let task = item.take("task", "the `id` of a task in `next.tasks`", as_id)?;
            let reply = item.take("reply", "the object that the task asks for", |reply| {
                (reply.is_object() || reply.is_string()).then_some(reply)
            })?;
            Ok(Self::new(RequestId(task), reply))
        })
    }
}

impl NamedContext {
    /// Reads `[{name, text}]`, as leniently as [replies](crate::TaskReply::list_from_json).
    ///
    /// # Errors
    /// [`Error::Invalid`], which names the field.
    pub fn list_from_json(context: Value) -> Result<Vec<Self>, Error> {
        read_list(context, "context", r#"{"name": "rfc9110", "text": "..."}"#, |mut item| {
            let mut string = |key| item.take(key, "a string", |it| it.as_str().map(String::from));
            Ok(Self::new(string("name")?, string("text")?))
        })
    }
}

/// Reads `[{id, answer, accept_risk?}]` as answers that arrived `via` that way. It also takes null,
/// one such object alone, `{answers: [...]}`, and any value that was sent as a string.
///
/// # Errors
/// [`Error::Invalid`], which names the field.
pub fn answers_from_json(answers: Value, via: Via) -> Result<Vec<Decision>, Error> {
    let shape = r#"{"id": ID, "answer": "the user's words, or an option's letter"}"#;
    read_list(answers, "answers", shape, |mut item| {
        let id = DoubtId(item.take("id", "the `id` of a question", as_id)?);
        let accepts_risk = item.take("accept_risk", "true or false", |flag| match flag {
            Value::Null => Some(false),
            Value::String(flag) => flag.trim().to_ascii_lowercase().parse().ok(),
            other => other.as_bool(),
        })?;
        let answer = item.take("answer", "text", |answer| match answer {
            Value::String(text) => Some(text),
            Value::Number(_) | Value::Bool(_) => Some(answer.to_string()),
            Value::Null if accepts_risk => Some(String::new()),
            _ => None,
        })?;
        Ok(match (accepts_risk, answer.trim()) {
            (true, "") => Decision::accept_risk(id, "no reason was given", via),
            (true, reason) => Decision::accept_risk(id, reason, via),
            (false, answer) => Decision::new(id, answer, via),
        })
    })
}

/// One object of a list.
struct Item<'a> {
    fields: Object,
    /// As in `replies[1]`.
    path: String,
    shape: &'a str,
}

impl Item<'_> {
    /// A field that is left out is read as null.
    fn take<T>(
        &mut self,
        key: &str,
        wanted: &str,
        read: impl FnOnce(Value) -> Option<T>,
    ) -> Result<T, Error> {
        let Self { fields, path, shape } = self;
        read(fields.remove(key).unwrap_or_default()).ok_or_else(|| {
            Error::invalid(format!("{path}.{key}"), format!("must be {wanted}, as in {shape}"))
        })
    }
}

/// Reads the list called `name`, whose items have the given `shape`, however a client wrapped it.
fn read_list<T>(
    list: Value,
    name: &str,
    shape: &str,
    read: impl Fn(Item) -> Result<T, Error>,
) -> Result<Vec<T>, Error> {
    let mut list = unquote(list, name, shape)?;
    if let Some(inner) = list.get_mut(name) {
        list = unquote(inner.take(), name, shape)?;
    }
    let items = match list {
        Value::Null => Vec::new(),
        Value::Array(items) => items,
        Value::Object(_) => vec![list],
        _ => return Err(Error::invalid(name, format!("must be a list of {shape}"))),
    };
    let read = |(index, item)| {
        let path = format!("{name}[{index}]");
        match unquote(item, &path, shape)? {
            Value::Object(fields) => read(Item { fields, path, shape }),
            _ => Err(Error::invalid(path, format!("must be an object, as in {shape}"))),
        }
    };
    items.into_iter().enumerate().map(read).collect()
}

fn as_id(id: Value) -> Option<u32> {
    match id {
        Value::String(id) => id.trim().parse().ok(),
        other => other.as_u64()?.try_into().ok(),
    }
}

/// Parses JSON that was sent as a string. A blank string is null.
pub(super) fn unquote(value: Value, field: &str, shape: &str) -> Result<Value, Error> {
    match value {
        Value::String(text) if text.trim().is_empty() => Ok(Value::Null),
        Value::String(text) => serde_json::from_str(&text).map_err(|cause| {
            Error::invalid(field, format!("is not JSON ({cause}): send each one as {shape}"))
        }),
        other => Ok(other),
    }
}
