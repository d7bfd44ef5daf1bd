//! Keeps secrets out of what is sent and stored, without letting that decide anything.
//!
//! It finds none itself: [`KeyMask`] knows the configured keys, and [`mask_secrets`] the rest.

use descartes_backends::KeyMask;
use descartes_core::Failure;
use descartes_plan::masks::MASK;
use descartes_repo::mask_secrets;
use secrecy::ExposeSecret;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Settings;
use crate::types::words::first_few;

/// How many lines a warning names.
const MOST_NAMED: usize = 10;

pub(crate) struct Mask {
    keys: KeyMask,
}

impl Mask {
    pub(crate) fn new(settings: &Settings) -> Self {
        let keys = settings.providers().into_iter().filter_map(|(_, it)| it.key.as_ref());
        Self { keys: KeyMask::new(keys.map(ExposeSecret::expose_secret)).writing(MASK) }
    }

    pub(crate) fn text(&self, text: &str) -> String {
        let mut text = text.to_owned();
        self.keys.scrub(&mut text);
        mask_secrets(&text).into()
    }

    /// Masks a plan, or its `file`, and adds to `warnings` where that changed it.
    pub(crate) fn plan(
        &self,
        text: &str,
        file: Option<&str>,
        warnings: &mut Vec<String>,
    ) -> String {
        let masked = self.text(text);
        let changed = (1..).zip(text.lines().zip(masked.lines())).filter(|(_, (a, b))| a != b);
        let lines: Vec<String> = changed.map(|(line, _): (usize, _)| line.to_string()).collect();
        let place = match &lines[..] {
            [] => return masked,
            [line] => format!("line {line}"),
            _ => format!("lines {}", first_few(lines.into_iter(), MOST_NAMED)),
        };
        warnings.push(format!(
            "a secret was masked on {place} of {}: results have `{MASK}` there, so make any edits \
             to your own copy, and do not save theirs over it",
            file.unwrap_or("the plan")
        ));
        masked
    }

    /// Masks the configured keys in every string of `value`.
    pub(crate) fn keys_within<T: Serialize + DeserializeOwned>(
        &self,
        value: T,
    ) -> Result<T, Failure> {
        if self.keys.is_empty() {
            return Ok(value);
        }
        let masked = serde_json::to_value(value).and_then(|mut json| {
            self.keys.scrub_json(&mut json);
            serde_json::from_value(json)
        });
        masked.map_err(|_| Failure::new("the evidence could not be masked"))
    }
}

/// Whether masking, under any release's rules, could have made `masked` of `text`.
pub(crate) fn stands_for(masked: &str, text: &str) -> bool {
    let fits = |(masked, word): (&str, &str)| {
        let Some((head, rest)) = masked.split_once(MASK) else { return masked == word };
        let (middle, tail) = rest.rsplit_once(MASK).unwrap_or(("", rest));
        let inside = word.strip_prefix(head).and_then(|word| word.strip_suffix(tail));
        let mut inside = inside.filter(|inside| !inside.is_empty());
        for part in middle.split(MASK) {
            inside = inside.and_then(|inside| Some(inside.split_once(part)?.1));
        }
        inside.is_some()
    };
    let words = |text| str::split_inclusive(text, char::is_whitespace);
    words(masked).count() == words(text).count() && words(masked).zip(words(text)).all(fits)
}
