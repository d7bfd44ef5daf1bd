//! The tools and their arguments, from `tools/list`.

use anyhow::{Context, Result};
use serde_json::Value;

use super::surface::Surface;
use crate::process::{Client, Project};
use crate::text::{items, text};

pub(super) fn observe(project: &Project, surface: &mut Surface) -> Result<()> {
    let listing = Client::connect(&mut project.descartes())?.list_tools()?;
    let listing: Value = serde_json::from_str(&listing)?;
    for tool in listing["result"]["tools"].as_array().context("the server listed no tools")? {
        read(text(&tool["name"]), &tool["inputSchema"], surface);
    }
    Ok(())
}

pub(super) fn read(name: &str, schema: &Value, surface: &mut Surface) {
    let tool = format!("tool {name}");
    read_properties(&format!("{tool} argument "), schema, &tool, surface);
    surface.add(tool);
}

fn read_properties(prefix: &str, schema: &Value, owner: &str, surface: &mut Surface) {
    for (name, property) in schema["properties"].as_object().into_iter().flatten() {
        read_argument(&format!("{prefix}{name}"), property, surface);
    }
    for name in items(&schema["required"]) {
        surface.require(&format!("{prefix}{}", text(name)), owner);
    }
}

fn read_argument(argument: &str, schema: &Value, surface: &mut Surface) {
    let fact = format!("{argument} {}", schema["type"].as_str().unwrap_or("any"));
    read_properties(&format!("{argument}."), schema, &fact, surface);
    if let Some(item) = schema.get("items") {
        read_argument(&format!("{argument}[]"), item, surface);
    }
    surface.add(fact);
}
