//! Masks a model's reply, which is verified and replayed only as masked.
//!
//! Two secrets look alike once they are masked. So a quote that spells one out is first held against
//! its source, and what is stored says how that came out.

use descartes_core::evidence::source_name;
use descartes_plan::masks::{MASK, UNMATCHED};
use serde_json::Value;

use super::Services;
use crate::run::Setup;

/// Masks inside the strings of a reply's JSON, so that its syntax and escapes survive. It may block.
pub(crate) fn masked_reply(services: &Services, setup: &Setup, text: &str) -> String {
    let mask = &services.mask;
    let end = text.rfind('}').map_or(0, |at| at + 1);
    // The prose before a code fence may have braces of its own.
    let parsed = [Some(0), text.find("```")].into_iter().flatten().find_map(|from| {
        let start = from + text[from..].find('{')?;
        Some((start, serde_json::from_str::<Value>(text.get(start..end)?).ok()?))
    });
    // The inquiry will refuse it.
    let Some((start, mut json)) = parsed else { return mask.text(text) };
    mask_json(services, setup, &mut json);
    // Always written anew: the text may repeat a field, whose first value was never looked at.
    [mask.text(&text[..start]), json.to_string(), mask.text(&text[end..])].concat()
}

fn mask_json(services: &Services, setup: &Setup, json: &mut Value) {
    match json {
        Value::String(text) => {
            // Some models send a list of citations as a string of JSON, and it is read as the list.
            if let Ok(embedded @ (Value::Array(_) | Value::Object(_))) = text.parse() {
                let mut masked = embedded.clone();
                mask_json(services, setup, &mut masked);
                if masked != embedded {
                    *text = masked.to_string();
                }
            }
            *text = services.mask.text(text);
        }
        Value::Array(items) => items.iter_mut().for_each(|item| mask_json(services, setup, item)),
        Value::Object(fields) => {
            let source = fields.get("source").and_then(Value::as_str).map(str::to_owned);
            for (name, field) in fields {
                match (name.as_str(), &source, field) {
                    ("quote", Some(source), Value::String(quote)) => {
                        *quote = masked_quote(services, setup, source, quote);
                    }
                    ("find" | "replace", _, Value::String(text)) => {
                        *text = services.mask.text(text)
                    }
                    (_, _, field) => mask_json(services, setup, field),
                }
            }
        }
        _ => {}
    }
}

fn masked_quote(services: &Services, setup: &Setup, source: &str, quote: &str) -> String {
    let masked = services.mask.text(quote);
    let is_true = || {
        let Setup { root, added, plan_paths, .. } = setup;
        let sources = services.sources(root.as_deref(), added, String::new(), plan_paths.files());
        sources.is_ok_and(|sources| sources.has_quote(source_name(source), quote))
    };
    if masked == quote || is_true() { masked } else { masked.replace(MASK, UNMATCHED) }
}
