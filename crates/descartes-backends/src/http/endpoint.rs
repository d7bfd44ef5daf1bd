//! Where requests go, with which key, and how that key is kept out of what comes back.

use std::fmt;
use std::net::IpAddr;

use reqwest::header::HeaderValue;
use reqwest::{RequestBuilder, Url};
use secrecy::{ExposeSecret, SecretString};

use crate::keys::KeyMask;
use crate::{BackendError, ErrorKind};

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

/// A checked URL, and the key that is sent to it, by default as a bearer token.
#[derive(Clone)]
pub struct Endpoint {
    pub(super) url: Url,
    host: String,
    key: Option<SecretString>,
    /// The header that carries the key, where that is not `Authorization`.
    key_header: Option<&'static str>,
    headers: &'static [(&'static str, &'static str)],
    pub(super) mask: KeyMask,
    pub(crate) settings: SettingNames,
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
        let (mask, key) = (KeyMask::new(key), key.map(SecretString::from));
        Ok(Self { url, host, key, key_header: None, headers: &[], mask, settings })
    }

    /// Sends the key in the header `name`.
    pub(crate) fn with_key_header(self, name: &'static str) -> Self {
        Self { key_header: Some(name), ..self }
    }

    /// Sends `headers` with every request.
    pub(crate) fn with_headers(self, headers: &'static [(&'static str, &'static str)]) -> Self {
        Self { headers, ..self }
    }

    /// The host, with its port unless that is the scheme's default.
    pub fn host(&self) -> &str {
        &self.host
    }

    pub(super) fn origin(&self) -> String {
        self.url.origin().ascii_serialization()
    }

    pub(super) fn key(&self) -> Option<&str> {
        self.key.as_ref().map(ExposeSecret::expose_secret)
    }

    pub(super) fn add_headers(&self, mut request: RequestBuilder) -> RequestBuilder {
        for (name, value) in self.headers {
            request = request.header(*name, *value);
        }
        match (self.key(), self.key_header) {
            (None, _) => request,
            (Some(key), None) => request.bearer_auth(key),
            (Some(key), Some(name)) => {
                let mut value = HeaderValue::from_str(key).expect("`new` admits only plain ASCII");
                value.set_sensitive(true);
                request.header(name, value)
            }
        }
    }

    pub(super) fn is_loopback(&self) -> bool {
        let name = self.url.host_str().unwrap_or_default().trim_matches(['[', ']']);
        name == "localhost" || name.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
    }

    /// Makes a provider's words fit for an error: one short quoted line, with the key masked.
    pub(crate) fn quote(&self, text: &str) -> String {
        self.mask.quote(text)
    }
}

/// Leaves out the URL's path and query, which may hold a token.
impl fmt::Debug for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Endpoint").field("host", &self.host).finish_non_exhaustive()
    }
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
