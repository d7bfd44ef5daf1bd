//! Where requests go, with which key, and how that key is kept out of what comes back.

use std::fmt;
use std::net::IpAddr;

use reqwest::Url;
use secrecy::{ExposeSecret, SecretString};

use crate::{BackendError, ErrorKind};

const MASK: &str = "[key]";
/// Shorter keys are mostly placeholders such as `ollama`, which ordinary text may contain.
const DISTINCTIVE_KEY_LEN: usize = 8;
const MAX_QUOTED_CHARS: usize = 300;

/// The settings that configure a provider, so that an error can name the one to change.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct SettingNames {
    /// The setting that holds the base URL.
    pub base_url: &'static str,
    /// The setting that holds the key.
    pub key: &'static str,
    /// The setting that holds the model, for a provider that has models.
    pub model: Option<&'static str>,
    /// The setting that holds the deadline.
    pub timeout: &'static str,
}

impl SettingNames {
    /// A provider that has no models and uses the common deadline.
    pub const fn new(base_url: &'static str, key: &'static str) -> Self {
        Self { base_url, key, model: None, timeout: "DESCARTES_TIMEOUT" }
    }

    /// Names the setting that holds the model.
    #[must_use]
    pub const fn with_model(mut self, model: &'static str) -> Self {
        self.model = Some(model);
        self
    }
}

/// A checked URL, and the key that is sent to it as a bearer token.
#[derive(Clone)]
pub struct Endpoint {
    url: Url,
    host: String,
    key: Option<SecretString>,
    settings: SettingNames,
}

impl Endpoint {
    /// Appends `path` to `base_url`, unless it already ends that way. A blank key is no key.
    ///
    /// # Errors
    /// When the URL or the key is unusable. Neither is repeated, since a URL may hold a secret too.
    pub fn new(
        base_url: &str,
        path: &str,
        key: Option<SecretString>,
        settings: SettingNames,
    ) -> Result<Self, BackendError> {
        let url = join(base_url, path, &settings)?;
        let name = url.host_str().unwrap_or_default();
        let host = url.port().map_or_else(|| name.to_owned(), |port| format!("{name}:{port}"));
        let key = key.as_ref().map(|key| key.expose_secret().trim()).filter(|key| !key.is_empty());
        if key.is_some_and(|key| !key.bytes().all(|byte| byte.is_ascii_graphic())) {
            return Err(BackendError::new(
                ErrorKind::Configuration,
                format!(
                    "{} holds a space, a line break or a character outside ASCII",
                    settings.key
                ),
                "Set it to the key alone",
            ));
        }
        Ok(Self { url, host, key: key.map(SecretString::from), settings })
    }

    /// The host, with its port unless that is the scheme's default.
    pub fn host(&self) -> &str {
        &self.host
    }

    pub(crate) fn settings(&self) -> &SettingNames {
        &self.settings
    }

    pub(super) fn url(&self) -> &Url {
        &self.url
    }

    pub(super) fn origin(&self) -> String {
        self.url.origin().ascii_serialization()
    }

    pub(super) fn key(&self) -> Option<&str> {
        self.key.as_ref().map(ExposeSecret::expose_secret)
    }

    pub(super) fn is_loopback(&self) -> bool {
        let name = self.url.host_str().unwrap_or_default().trim_matches(['[', ']']);
        name == "localhost" || name.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
    }

    /// Masks the key, unless it is so short that masking would damage an honest answer.
    pub(super) fn scrub(&self, text: &mut String) {
        let Some(key) = self.key().filter(|key| key.len() >= DISTINCTIVE_KEY_LEN) else { return };
        // An answer is often JSON itself, where a slash may be escaped.
        for spelling in [key, &key.replace('/', "\\/")] {
            if text.contains(spelling) {
                *text = text.replace(spelling, MASK);
            }
        }
    }

    /// Makes a provider's words fit for an error: one short quoted line, with even a short key masked.
    pub(crate) fn quote(&self, text: &str) -> String {
        let mut text = text.to_owned();
        self.scrub(&mut text);
        let words: Vec<_> = text
            .split(|c: char| c.is_whitespace() || c.is_control())
            .filter(|word| !word.is_empty())
            .map(|word| match self.key() {
                Some(key) if holds_whole(word, key) => word.replace(key, MASK),
                _ => word.to_owned(),
            })
            .take(MAX_QUOTED_CHARS)
            .collect();
        let line = words.join(" ");
        match line.char_indices().nth(MAX_QUOTED_CHARS) {
            Some((end, _)) => format!("\"{}…\"", &line[..end]),
            None => format!("\"{line}\""),
        }
    }
}

/// Leaves out the URL's path and query, which may hold a token.
impl fmt::Debug for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Endpoint").field("host", &self.host).finish_non_exhaustive()
    }
}

/// Whether `key` occurs in `word` other than as part of a longer name.
fn holds_whole(word: &str, key: &str) -> bool {
    word.match_indices(key).any(|(start, _)| {
        !word[..start].ends_with(char::is_alphanumeric)
            && !word[start + key.len()..].starts_with(char::is_alphanumeric)
    })
}

fn join(base_url: &str, path: &str, settings: &SettingNames) -> Result<Url, BackendError> {
    let unusable = |problem: &str, remedy: String| {
        let cause = format!("{} {problem}", settings.base_url);
        BackendError::new(ErrorKind::Configuration, cause, remedy)
    };
    let path = format!("/{}", path.trim_start_matches('/'));
    let mut url = Url::parse(base_url.trim())
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https"))
        .ok_or_else(|| {
            let remedy = format!("Set it to the address before {path}, with http:// or https://");
            unusable("is not an HTTP URL", remedy)
        })?;
    if !url.username().is_empty() || url.password().is_some() {
        let remedy = format!("Take it out, and put the key in {}", settings.key);
        return Err(unusable("holds a user name or password", remedy));
    }
    let base = url.path().trim_end_matches('/');
    url.set_path(&format!("{}{path}", base.strip_suffix(&path).unwrap_or(base)));
    Ok(url)
}
