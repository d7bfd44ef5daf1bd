//! From a model's text to a typed reply.
//!
//! Spelling is forgiven: a code fence, a number sent as a string, the case of a status. Structure is
//! never repaired, because a cut-off list that became an empty one would read as convergence.

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::{ReplyError, limits, text};

const FIELD_CHARS: usize = 60;
const COMPLAINT_CHARS: usize = 200;
const PROBLEM_CHARS: usize = 400;

/// `lists` names the top-level fields whose items may have a doubt and a claim.
pub(crate) fn decode<T: DeserializeOwned>(reply: &str, lists: &[&str]) -> Result<T, ReplyError> {
    if reply.len() > limits::REPLY_BYTES {
        return Err(refuse(format!("has {} bytes, and the limit is 4 MiB", reply.len())));
    }
    let mut value = parse(unwrap(reply))?;
    tidy(&mut value, Shape::Object, 1)?;
    if !value.is_object() {
        return Err(refuse("must be one JSON object, in the shape that the task gives"));
    }
    if let Some((field, complaint)) = complaint(&value) {
        let problem =
            format!("says that the task was not done ({complaint}); do it, and leave this out");
        return Err(ReplyError::malformed(format!("reply.{field}"), problem));
    }
    if let Some(field) = stray_doubts(&value, lists) {
        let problem = "holds doubts where none are read: use a raise reply's `doubts` or an answer's `follow_ups`";
        return Err(ReplyError::malformed(text::clip(field, FIELD_CHARS), problem));
    }
    serde_path_to_error::deserialize(value).map_err(|error| {
        let path = error.path().to_string();
        let field = if path == "." { "reply".to_owned() } else { format!("reply.{path}") };
        ReplyError::malformed(field, text::clip(&error.inner().to_string(), PROBLEM_CHARS))
    })
}

/// A report of failure. Ignored as unknown, it would leave an empty list that reads as approval.
fn complaint(reply: &Value) -> Option<(&str, String)> {
    reply.as_object()?.iter().find_map(|(name, field)| {
        let is_failure = match name.to_ascii_lowercase().as_str() {
            "error" | "errors" | "error_message" | "failure" | "refusal" => {
                !["false", "0", "\"\"", "[]", "{}"].contains(&field.to_string().as_str())
            }
            "status" => ["ERROR", "FAILED", "FAILURE"].iter().any(|it| field == it),
            "ok" | "success" => *field == false,
            _ => false,
        };
        let said = || text::clip(&field.to_string(), COMPLAINT_CHARS).into_owned();
        is_failure.then(|| (name.as_str(), said()))
    })
}

/// The field that holds a doubt out of place. Ignored as unknown, the doubt would vanish.
fn stray_doubts<'a>(object: &'a Value, lists: &[&str]) -> Option<&'a str> {
    let is_doubt = |item: &Value| item.get("doubt").is_some() && item.get("claim").is_some();
    object.as_object()?.iter().find_map(|(name, field)| {
        let items = field.as_array().map_or(std::slice::from_ref(field), Vec::as_slice);
        if name != "answer" && !lists.contains(&name.as_str()) && items.iter().any(is_doubt) {
            return Some(name.as_str());
        }
        items.iter().find_map(|item| stray_doubts(item, &["follow_ups"]))
    })
}

fn refuse(problem: impl Into<String>) -> ReplyError {
    ReplyError::malformed("reply", problem)
}

fn too_deep() -> ReplyError {
    refuse(format!("is nested more than {} levels deep", limits::JSON_DEPTH))
}

fn parse(json: &str) -> Result<Value, ReplyError> {
    serde_json::from_str(json).map_err(|error| match error.to_string() {
        _ if json.is_empty() => refuse("is empty; send one JSON object"),
        _ if error.is_eof() => refuse("is cut off before the JSON ends; send a shorter one"),
        message if message.contains("recursion limit") => too_deep(),
        message => refuse(format!("is not JSON ({message}); send one JSON object and no prose")),
    })
}

/// Takes the JSON out of a code fence, when that fence ends the text.
fn unwrap(reply: &str) -> &str {
    let reply = reply.trim_start_matches('\u{feff}').trim();
    let fenced = || {
        let (_, inside) = reply.strip_suffix("```")?.split_once("```")?;
        Some(inside.trim_start_matches(|c: char| c.is_ascii_alphabetic()).trim())
    };
    fenced().unwrap_or(reply)
}

/// What a field holds, which decides how a near miss is read.
#[derive(Clone, Copy)]
enum Shape {
    Object,
    Objects,
    Notes,
    Note,
    Flag,
    Number,
    Text,
    Texts,
    LowerName,
    UpperName,
    Other,
}

impl Shape {
    fn of(field: &str) -> Self {
        match field {
            "answer" => Self::Object,
            "doubts" | "dropped" | "drop" | "answers" | "edits" | "citations" | "follow_ups"
            | "account" | "already" | "exists" | "need" => Self::Objects,
            "notes" => Self::Notes,
            "all" => Self::Flag,
            "id" | "line" | "count" | "duplicate_of" | "from_line" | "to_line" => Self::Number,
            "key" | "recommend" => Self::Text,
            "because" | "options" => Self::Texts,
            "operator" | "kind" | "impact" => Self::LowerName,
            "status" => Self::UpperName,
            _ => Self::Other,
        }
    }
}

fn tidy(value: &mut Value, shape: Shape, depth: usize) -> Result<(), ReplyError> {
    if let Some(respelled) = respell(value, shape) {
        *value = respelled;
    }
    if depth > limits::JSON_DEPTH && (value.is_array() || value.is_object()) {
        return Err(too_deep());
    }
    match value {
        Value::Array(items) => {
            let item_shape = match shape {
                Shape::Objects => Shape::Object,
                Shape::Notes => Shape::Note,
                Shape::Texts => Shape::Text,
                _ => Shape::Other,
            };
            items.iter_mut().try_for_each(|item| tidy(item, item_shape, depth + 1))
        }
        Value::Object(fields) => {
            fields.retain(|name, field| !field.is_null() && (name != "part" || field != ""));
            // `search` is one literal in a citation, and a list of terms elsewhere.
            let lists_terms = fields.contains_key("claim") || fields.contains_key("status");
            fields.iter_mut().try_for_each(|(name, field)| {
                let is_terms = lists_terms && name == "search";
                tidy(field, if is_terms { Shape::Texts } else { Shape::of(name) }, depth + 1)
            })
        }
        _ => Ok(()),
    }
}

fn respell(value: &Value, shape: Shape) -> Option<Value> {
    let embedded = |text: &str| serde_json::from_str::<Value>(text).ok();
    let name = |text: &str| text.trim().replace([' ', '-'], "_");
    match (shape, value) {
        (Shape::Object, Value::String(text)) => embedded(text).filter(Value::is_object),
        (Shape::Objects, Value::String(text)) => embedded(text).filter(Value::is_array),
        (Shape::Notes | Shape::Texts, Value::String(text)) => {
            embedded(text).filter(Value::is_array).or_else(|| Some(json!([text])))
        }
        (Shape::Note, Value::String(text)) => Some(json!({"note": text})),
        (Shape::Flag, Value::String(text)) => embedded(text).filter(Value::is_boolean),
        (Shape::Number, Value::String(text)) => text.trim().parse::<u64>().ok().map(Value::from),
        (Shape::Text, Value::Number(number)) => Some(number.to_string().into()),
        (Shape::Texts, Value::Number(_)) => Some(json!([value])),
        (Shape::LowerName, Value::String(text)) => Some(name(text).to_lowercase().into()),
        (Shape::UpperName, Value::String(text)) => Some(name(text).to_uppercase().into()),
        _ => None,
    }
}
