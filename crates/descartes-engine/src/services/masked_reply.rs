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
    let masker = Masker { services, setup };
    let end = text.rfind('}').map_or(0, |at| at + 1);
    // The prose before a code fence may have braces of its own.
    let parsed = [Some(0), text.find("```")].into_iter().flatten().find_map(|from| {
        let start = from + text[from..].find('{')?;
        Some((start, serde_json::from_str::<Value>(text.get(start..end)?).ok()?))
    });
    // The inquiry will refuse it.
    let Some((start, mut json)) = parsed else { return services.mask.text(text) };
    let body = if masker.mask(&mut json) { json.to_string() } else { text[start..end].to_owned() };
    [services.mask.text(&text[..start]), body, services.mask.text(&text[end..])].concat()
}

struct Masker<'a> {
    services: &'a Services,
    setup: &'a Setup,
}

impl Masker<'_> {
    /// Returns whether anything changed.
    fn mask(&self, json: &mut Value) -> bool {
        match json {
            Value::String(text) => self.mask_embedded(text),
            Value::Array(items) => items.iter_mut().fold(false, |any, it| self.mask(it) | any),
            Value::Object(fields) => {
                let source = fields.get("source").and_then(Value::as_str).map(str::to_owned);
                fields.iter_mut().fold(false, |any, (name, field)| {
                    any | match (&source, field) {
                        (Some(source), Value::String(quote)) if name == "quote" => {
                            self.mask_quote(source, quote)
                        }
                        (_, Value::String(text)) if matches!(&**name, "find" | "replace") => {
                            self.mask_text(text)
                        }
                        (_, field) => self.mask(field),
                    }
                })
            }
            _ => false,
        }
    }

    fn mask_text(&self, text: &mut String) -> bool {
        let masked = self.services.mask.text(text);
        std::mem::replace(text, masked) != *text
    }

    /// Some models send a list of citations as a string of JSON, and it is read as the list.
    fn mask_embedded(&self, text: &mut String) -> bool {
        let json = serde_json::from_str::<Value>(text).ok().filter(|json| !json.is_string());
        let masked = json.and_then(|mut json| self.mask(&mut json).then(|| json.to_string()));
        let is_changed = masked.map(|masked| *text = masked).is_some();
        self.mask_text(text) | is_changed
    }

    fn mask_quote(&self, source: &str, quote: &mut String) -> bool {
        let masked = self.services.mask.text(quote);
        if masked == *quote {
            return false;
        }
        let Setup { root, added, plan_paths, .. } = self.setup;
        let sources =
            self.services.sources(root.as_deref(), added, String::new(), plan_paths.files());
        let is_true = sources.is_ok_and(|sources| sources.has_quote(source_name(source), quote));
        *quote = if is_true { masked } else { masked.replace(MASK, UNMATCHED) };
        true
    }
}
