//! Reply schemas in the subset that every provider's strict mode accepts: each property required,
//! null for what is optional, and no recursion or bounds.

use serde_json::{Map, Value, json};

use super::Body;
use crate::Operator;

pub(super) fn of(body: &Body) -> Value {
    match body {
        Body::Draft { .. } => object([("plan", text())]),
        Body::Raise(raise) => {
            let answer = json!({"anyOf": [object(verdict()), {"type": "null"}]});
            let doubt = doubt([
                ("part", optional("string")),
                ("breaks", optional("string")),
                ("answer", answer),
            ]);
            let entry = object([("id", text()), ("why", text()), ("citations", citations())]);
            let note = object([("note", text()), ("about", optional("string"))]);
            let mut fields = vec![
                ("need", need()),
                ("doubts", list(doubt)),
                ("account", list(entry)),
                ("notes", list(note)),
            ];
            if !raise.check.missing.is_empty() {
                let definition = object([("id", integer()), ("citations", citations())]);
                fields.push(("exists", list(definition)));
            }
            object(fields)
        }
        Body::Prune { .. } => {
            let drop =
                object([("id", integer()), ("why", text()), ("duplicate_of", optional("integer"))]);
            object([("drop", list(drop))])
        }
        Body::Judge(_) => object([("need", need()), ("answers", list(answer()))]),
        Body::Revise { .. } => {
            let edit = object([
                ("find", text()),
                ("replace", text()),
                ("all", optional("boolean")),
                ("because", list(integer())),
            ]);
            let already = object([("id", integer()), ("quote", text())]);
            object([("edits", list(edit)), ("already", list(already))])
        }
    }
}

fn doubt(more: impl IntoIterator<Item = (&'static str, Value)>) -> Value {
    let operators: Vec<&str> = Operator::ALL.iter().map(|operator| operator.id()).collect();
    let common = [
        ("operator", one_of(&operators)),
        ("kind", one_of(&["code", "world", "user", "plan", "test"])),
        ("doubt", text()),
        ("claim", text()),
        ("impact", one_of(&["high", "medium", "low"])),
        ("about", optional("string")),
        ("search", list(text())),
        ("why", optional("string")),
        ("options", list(text())),
        ("recommend", optional("string")),
    ];
    object(common.into_iter().chain(more))
}

fn citations() -> Value {
    let quote = object([("source", text()), ("quote", text())]);
    let count = object([("search", text()), ("in", optional("string")), ("count", integer())]);
    list(json!({"anyOf": [quote, count]}))
}

fn need() -> Value {
    let (line, why) = (optional("integer"), ("why", optional("string")));
    let read =
        object([("read", text()), ("from_line", line.clone()), ("to_line", line), why.clone()]);
    let search = object([("search", text()), ("in", optional("string")), why]);
    list(json!({"anyOf": [read, search]}))
}

/// Citations come before the status, so that a model reads before it rules.
fn verdict() -> [(&'static str, Value); 3] {
    let status = one_of(&["CONFIRMED", "REFUTED", "UNKNOWN", "NEEDS_HUMAN"]);
    [("citations", citations()), ("resolution", text()), ("status", status)]
}

fn answer() -> Value {
    let more = [("search", list(text())), ("follow_ups", list(doubt([])))];
    object([("id", integer())].into_iter().chain(verdict()).chain(more))
}

fn object(properties: impl IntoIterator<Item = (&'static str, Value)>) -> Value {
    let properties: Map<_, _> =
        properties.into_iter().map(|(name, schema)| (name.into(), schema)).collect();
    let required: Vec<_> = properties.keys().collect();
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}

fn list(items: Value) -> Value {
    json!({"type": "array", "items": items})
}

fn one_of(names: &[&str]) -> Value {
    json!({"type": "string", "enum": names})
}

fn optional(kind: &str) -> Value {
    json!({"type": [kind, "null"]})
}

fn text() -> Value {
    json!({"type": "string"})
}

fn integer() -> Value {
    json!({"type": "integer"})
}
