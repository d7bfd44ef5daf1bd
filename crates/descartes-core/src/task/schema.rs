//! Reply schemas in the subset that every provider's strict mode accepts: each property required,
//! null for what is optional, and no recursion or bounds.

use serde_json::{Map, Value, json};

use super::TaskKind;
use crate::Operator;

pub(super) fn of(kind: TaskKind) -> Value {
    match kind {
        TaskKind::Draft => object([("plan", text())]),
        TaskKind::Raise => object([("doubts", list(doubt()))]),
        TaskKind::Prune => {
            let drop =
                object([("id", integer()), ("why", text()), ("duplicate_of", optional("integer"))]);
            object([("drop", list(drop))])
        }
        TaskKind::Judge => object([("answers", list(answer()))]),
        TaskKind::Revise => {
            let edit =
                object([("find", text()), ("replace", text()), ("because", list(integer()))]);
            object([("edits", list(edit))])
        }
    }
}

fn doubt() -> Value {
    let operators: Vec<&str> = Operator::ALL.iter().map(|operator| operator.id()).collect();
    object([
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
    ])
}

/// Citations come before the status, so that a model reads before it rules.
fn answer() -> Value {
    let quote = object([("source", text()), ("quote", text())]);
    let count = object([("search", text()), ("in", optional("string")), ("count", integer())]);
    object([
        ("id", integer()),
        ("citations", list(json!({"anyOf": [quote, count]}))),
        ("resolution", text()),
        ("status", one_of(&["CONFIRMED", "REFUTED", "UNKNOWN", "NEEDS_HUMAN"])),
        ("search", list(text())),
        ("follow_ups", list(doubt())),
    ])
}

fn object<const N: usize>(properties: [(&str, Value); N]) -> Value {
    let required = properties.each_ref().map(|(name, _)| *name).to_vec();
    let properties: Map<_, _> =
        properties.into_iter().map(|(name, schema)| (name.into(), schema)).collect();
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
