//! The JSON that front ends send and receive: its shapes, its sizes and its guidance.
//!
//! Nothing here reads a file or decides anything, and no logic imports it.

mod answers;
mod audit;
mod check;
mod compact;
mod context;
mod cuts;
mod doctor;
mod files;
mod fit;
mod ground;
mod guidance;
mod lenient;
mod memory;
mod outcome;
mod recheck;
mod replies;
mod search;
mod size;
mod verdict;

use serde_json::{Map, Value};

pub use self::answers::answers_from_json;
pub use self::size::RESULT_CHARS;

type Object = Map<String, Value>;

fn object(value: Value) -> Object {
    match value {
        Value::Object(fields) => fields,
        _ => Object::new(),
    }
}
