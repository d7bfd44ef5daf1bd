//! Input schemas with nothing in them but what helps a model to call the tool.

use rmcp::model::JsonObject;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::Value;

const NEEDLESS: [&str; 5] = ["title", "format", "default", "minimum", "additionalProperties"];

/// The schema of a tool's arguments. The fields' doc comments become their descriptions.
pub(super) fn of<T: JsonSchema>() -> JsonObject {
    let settings = SchemaSettings::draft2020_12()
        .with(|settings| {
            settings.inline_subschemas = true;
            settings.meta_schema = None;
        })
        .with_transform(RecursiveTransform(simplify));
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    std::mem::take(schema.ensure_object())
}

fn simplify(schema: &mut Schema) {
    let Some(keywords) = schema.as_object_mut() else { return };
    keywords.retain(|keyword, _| !NEEDLESS.contains(&&**keyword));
    // An optional field is one that is not required. Some hosts cannot read a list of types.
    if let Some(kind) = keywords.get_mut("type")
        && let Some(first) = kind.get(0)
    {
        *kind = first.clone();
    }
    if let Some(Value::String(description)) = keywords.get_mut("description") {
        *description = description.replace('\n', " ");
    }
}
