//! The JSON that front ends send and receive: its shapes, its sizes and its guidance.
//!
//! Nothing here reads a file or decides anything, and no logic imports it.

mod arguments;
mod audit;
mod compact;
mod cuts;
mod files;
mod fit;
mod guidance;
mod outcome;
mod results;
mod size;

use serde_json::{Map, Value};

pub use self::arguments::answers_from_json;
pub use self::size::RESULT_CHARS;

type Object = Map<String, Value>;

fn object(value: Value) -> Object {
    match value {
        Value::Object(fields) => fields,
        _ => Object::new(),
    }
}
