//! Reading a tool's arguments as models really send them.

use rmcp::model::JsonObject;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::schema;
use crate::refusal::Refusal;

/// Reads `given` by `T`'s schema. A value sent as a string is parsed, and a null or a blank string
/// counts as left out.
pub(super) fn read<T: DeserializeOwned + JsonSchema>(given: JsonObject) -> Result<T, Refusal> {
    let schema = Value::Object(schema::of::<T>());
    let fields = &schema["properties"];
    let mut arguments = JsonObject::new();
    for (name, value) in given.into_iter().filter(|(_, value)| !is_blank(value)) {
        // Ignoring a misspelt `context` would doubt the plan without its evidence.
        let field = fields.get(&name).ok_or_else(|| unknown(&name, fields))?;
        let value = coerce(value, field).map_err(|problem| refuse(&name, &problem, field))?;
        arguments.insert(name, value);
    }
    let mut required = schema["required"].as_array().into_iter().flatten().flat_map(Value::as_str);
    if let Some(name) = required.find(|name| !arguments.contains_key(*name)) {
        return Err(refuse(name, "is missing", &fields[name]));
    }
    serde_path_to_error::deserialize(Value::Object(arguments)).map_err(|error| {
        let name = error.path().to_string();
        refuse(&name, &error.inner().to_string(), &fields[&name])
    })
}

fn is_blank(value: &Value) -> bool {
    value.is_null() || value.as_str().is_some_and(|text| text.trim().is_empty())
}

fn coerce(value: Value, field: &Value) -> Result<Value, String> {
    let parsed = || serde_json::from_str::<Value>(value.as_str()?).ok();
    let (wanted, coerced) = match field["type"].as_str() {
        Some("string") if value.is_string() => return Ok(value),
        Some("string") => ("a string", None),
        Some("integer") => ("a whole number", whole(parsed().as_ref().unwrap_or(&value))),
        Some("boolean") => {
            ("true or false", parsed().as_ref().unwrap_or(&value).as_bool().map(Value::from))
        }
        // What is wrong inside a list or an object is for its reader to say.
        _ => return Ok(parsed().unwrap_or(value)),
    };
    coerced.ok_or_else(|| format!("must be {wanted}, not {}", describe(&value)))
}

/// `3` or `3.0`. A number past the range of `i64` saturates.
fn whole(value: &Value) -> Option<Value> {
    value.as_f64().filter(|number| number.fract() == 0.0).map(|number| (number as i64).into())
}

fn describe(value: &Value) -> String {
    match value {
        Value::String(_) => "other text".into(),
        Value::Array(_) => "a list".into(),
        Value::Object(_) => "an object".into(),
        scalar => scalar.to_string(),
    }
}

/// The field's description is the remedy.
fn refuse(name: &str, problem: &str, field: &Value) -> Refusal {
    match field["description"].as_str() {
        Some(description) => Refusal::of_field(name, format!("{problem}. {description}")),
        None => Refusal::of_field(name, problem),
    }
}

fn unknown(name: &str, fields: &Value) -> Refusal {
    let known = fields.as_object().into_iter().flatten().map(|(name, _)| format!("`{name}`"));
    let known = known.collect::<Vec<_>>().join(", ");
    Refusal::of_field(name, format!("is not an argument of this tool, which takes {known}"))
}
