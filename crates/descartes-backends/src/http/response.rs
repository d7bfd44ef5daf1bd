//! A whole response, and the meaning of the failures that providers have in common.

use std::time::{Duration, SystemTime};

use reqwest::StatusCode;
use reqwest::header::HeaderMap;
use serde_json::Value;

use super::{Endpoint, stream};
use crate::signs::Signs;
use crate::{BackendError, ErrorKind};

/// A response that was read to its end, with the key masked wherever the provider echoed it.
#[derive(Debug)]
pub struct Response<'a> {
    endpoint: &'a Endpoint,
    status: StatusCode,
    pub(super) retry_after: Option<Duration>,
    /// The provider's own word on whether a failure is worth another try.
    pub(super) should_retry: Option<bool>,
    body: Body,
}

#[derive(Debug)]
enum Body {
    Json(Value),
    /// JSON that stops before its end.
    Unfinished,
    Blank,
    Text(String),
}

impl<'a> Response<'a> {
    pub(super) fn new(
        endpoint: &'a Endpoint,
        status: StatusCode,
        headers: &HeaderMap,
        bytes: &[u8],
    ) -> Self {
        let text = String::from_utf8_lossy(bytes);
        let body = match stream::join(&text).unwrap_or_else(|| serde_json::from_str(&text)) {
            Ok(mut json) => {
                endpoint.mask.scrub_json(&mut json);
                Body::Json(json)
            }
            Err(_) if text.trim().is_empty() => Body::Blank,
            Err(error) if error.is_eof() => Body::Unfinished,
            Err(_) => {
                let mut text = text.into_owned();
                endpoint.mask.scrub(&mut text);
                Body::Text(text)
            }
        };
        let advice = headers.get("x-should-retry");
        let should_retry = advice.and_then(|value| value.to_str().ok()?.parse().ok());
        Self { endpoint, status, retry_after: retry_after(headers), should_retry, body }
    }

    /// The body if it is JSON, whether or not the request succeeded.
    pub fn body(&self) -> Option<&Value> {
        match &self.body {
            Body::Json(json) => Some(json),
            _ => None,
        }
    }

    /// The body of a response that succeeded.
    ///
    /// # Errors
    /// When the status is no success, the body holds an `error`, or the body is not JSON.
    pub fn json(&self) -> Result<&Value, BackendError> {
        if !self.status.is_success() {
            return Err(self.failure(self.status.as_u16()));
        }
        let (kind, what) = match &self.body {
            Body::Json(json) if json["error"].is_null() => return Ok(json),
            Body::Json(json) => {
                // A gateway that has already sent 200 puts the real status in the body.
                let code = json["error"]["code"].as_u64().and_then(|code| code.try_into().ok());
                return Err(
                    self.failure(code.filter(|code| (400..600).contains(code)).unwrap_or(400))
                );
            }
            Body::Blank => (ErrorKind::Empty, "an empty reply".to_owned()),
            Body::Unfinished => (ErrorKind::CutOff, "a reply that is cut off".to_owned()),
            Body::Text(text) => {
                (ErrorKind::Malformed, format!("{} instead of JSON", self.endpoint.quote(text)))
            }
        };
        let setting = self.endpoint.settings.base_url;
        Err(BackendError::new(
            kind,
            format!("{} sent {what}", self.endpoint.host()),
            format!("Try again, and check that {setting} points to the provider's API"),
        ))
    }

    fn failure(&self, status: u16) -> BackendError {
        let signs = Signs::of(&self.complaint());
        let kind = self.kind(status, &signs);
        let mut cause = format!("{} answered HTTP {}", self.endpoint.host(), self.status.as_u16());
        if self.status.is_success() {
            cause.push_str(" with an error");
        }
        if let Some(message) = self.message() {
            cause = format!("{cause}: {}", self.endpoint.quote(message));
        }
        BackendError::new(kind, cause, remedy(kind, &signs, self.endpoint))
    }

    fn kind(&self, status: u16, signs: &Signs) -> ErrorKind {
        match status {
            300..=399 => ErrorKind::Redirected,
            400 | 403 | 429 if signs.show_billing() => ErrorKind::Billing,
            401 | 403 => ErrorKind::Unauthorized,
            // Credit that is only reserved by other requests comes back.
            402 if self.retry_after.is_some() => ErrorKind::RateLimited,
            402 | 412 => ErrorKind::Billing,
            404 | 405 | 410 => ErrorKind::NotFound,
            413 => ErrorKind::ContextOverflow,
            429 => ErrorKind::RateLimited,
            _ if signs.show_overflow() => ErrorKind::ContextOverflow,
            501 | 505 => ErrorKind::Rejected,
            408 | 409 | 500..=599 => ErrorKind::Unavailable,
            _ => ErrorKind::Rejected,
        }
    }

    /// All that the body says, codes included.
    pub(crate) fn complaint(&self) -> String {
        self.body().map_or_else(|| self.message().unwrap_or_default().into(), Value::to_string)
    }

    pub(crate) fn message(&self) -> Option<&str> {
        match &self.body {
            Body::Json(json) => ["/error/message", "/error", "/message", "/detail"]
                .iter()
                .find_map(|pointer| json.pointer(pointer)?.as_str()),
            Body::Text(text) => Some(text),
            Body::Blank | Body::Unfinished => None,
        }
    }
}

fn remedy(kind: ErrorKind, signs: &Signs, endpoint: &Endpoint) -> String {
    let settings = endpoint.settings;
    let (url, key) = (settings.base_url, settings.key);
    match (kind, settings.model) {
        (ErrorKind::Redirected, _) => {
            format!("Redirects are not followed, so set {url} to the final address")
        }
        (ErrorKind::Unauthorized, _) if endpoint.key().is_none() => {
            format!("No key was sent, so set {key}")
        }
        (ErrorKind::Unauthorized, _) => format!("Set {key} to a key that this provider accepts"),
        (ErrorKind::Billing, _) if signs.show_spend_limit() => format!(
            "Raise the spend limit of the account that {key} belongs to, or wait until it resets"
        ),
        (ErrorKind::Billing, _) => format!("Check the credit of the account that {key} belongs to"),
        (ErrorKind::RateLimited, _) => "Try again later, or lower DESCARTES_CONCURRENCY".to_owned(),
        (ErrorKind::Unavailable, _) => format!("Try again later, or set {url} to another server"),
        (ErrorKind::ContextOverflow, Some(model)) => format!(
            "Give the model a larger context (OLLAMA_CONTEXT_LENGTH for Ollama), lower \
             DESCARTES_MAX_TOKENS, or change {model}"
        ),
        (ErrorKind::Rejected, Some(model)) if signs.show_cap() => {
            format!("Lower DESCARTES_MAX_TOKENS, or change {model}")
        }
        (_, Some(model)) => {
            format!("Check that {model} names a model served there, and that {url} is right")
        }
        (_, None) => format!("Check that {url} is right"),
    }
}

fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let header = |name: &str| headers.get(name)?.to_str().ok();
    let seconds = |text: &str| Duration::try_from_secs_f64(text.parse().ok()?).ok();
    if let Some(thousandfold) = header("retry-after-ms").and_then(seconds) {
        return Some(thousandfold / 1000);
    }
    let text = header("retry-after")?;
    seconds(text)
        .or_else(|| httpdate::parse_http_date(text).ok()?.duration_since(SystemTime::now()).ok())
}
