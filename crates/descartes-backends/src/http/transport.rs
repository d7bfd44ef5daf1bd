//! One request on the wire, over connections that are set up at first use and then kept.

use std::error::Error;
use std::time::Duration;

use reqwest::{Client, ClientBuilder, redirect};
use serde_json::Value;
use tokio::sync::OnceCell;

use super::{Endpoint, Response, stream};
use crate::{BackendError, ErrorKind};

/// An address that drops packets should not use up a deadline meant for a slow model.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// Longer than the gap between a run's waves. A connection's buffers pin memory that a burst has used.
const IDLE_TIMEOUT: Duration = Duration::from_secs(4);

/// The connection pool of one origin.
#[derive(Debug, Default)]
pub(super) struct Transport(OnceCell<Client>);

impl Transport {
    pub(super) async fn open(&self, endpoint: &Endpoint) -> Result<&Client, BackendError> {
        let (tls, loopback) = (endpoint.url.scheme() == "https", endpoint.is_loopback());
        let build = || async move {
            // Reading the system's certificates blocks.
            match tokio::task::spawn_blocking(move || build_client(tls, loopback)).await {
                Ok(built) => built.map_err(|error| cannot_start(endpoint, &error)),
                Err(error) => Err(cannot_start(endpoint, &error)),
            }
        };
        self.0.get_or_try_init(build).await
    }
}

pub(super) async fn post<'a>(
    client: &Client,
    endpoint: &'a Endpoint,
    body: &Value,
    max_bytes: usize,
) -> Result<Response<'a>, BackendError> {
    let overhead = if body["stream"] == true { stream::OVERHEAD } else { 1 };
    let max_bytes = max_bytes.saturating_mul(overhead);
    let request = endpoint.add_headers(client.post(endpoint.url.clone()).json(body));
    let mut reply = request.send().await.map_err(|error| broken(endpoint, error))?;
    let mut bytes = Vec::new();
    while let Some(chunk) = reply.chunk().await.map_err(|error| broken(endpoint, error))? {
        if chunk.len() > max_bytes - bytes.len() {
            return Err(too_large(endpoint, max_bytes));
        }
        bytes.extend_from_slice(&chunk);
    }
    Ok(Response::new(endpoint, reply.status(), reply.headers(), &bytes))
}

fn build_client(tls: bool, loopback: bool) -> reqwest::Result<Client> {
    // This fails only if the program has already chosen a provider, which then stands.
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, but is simple to build")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let builder = || -> ClientBuilder {
        let builder = Client::builder()
            .user_agent(concat!("descartes/", env!("CARGO_PKG_VERSION")))
            .redirect(redirect::Policy::none())
            .pool_idle_timeout(IDLE_TIMEOUT)
            .connect_timeout(CONNECT_TIMEOUT);
        // What is addressed to this computer must not leave it through a proxy.
        if loopback { builder.no_proxy() } else { builder }
    };
    let without_certificates = || builder().tls_certs_only([]).build();
    match (tls, loopback) {
        (true, _) => builder().build(),
        (false, true) => without_certificates(),
        // Plain HTTP needs certificates only to reach a proxy that speaks TLS.
        (false, false) => builder().build().or_else(|_| without_certificates()),
    }
}

fn cannot_start(endpoint: &Endpoint, error: &dyn Error) -> BackendError {
    BackendError::new(
        ErrorKind::Configuration,
        format!("TLS could not be set up for {}: {}", endpoint.host(), root_cause(endpoint, error)),
        "Install the system's CA certificates, or point SSL_CERT_FILE at a bundle of them",
    )
}

fn broken(endpoint: &Endpoint, error: reqwest::Error) -> BackendError {
    let what = if error.is_connect() { "could not be reached" } else { "broke the connection" };
    BackendError::new(
        ErrorKind::Unreachable,
        format!("{} {what}: {}", endpoint.host(), root_cause(endpoint, &error.without_url())),
        format!("Check that the server is running and {} is right", endpoint.settings.base_url),
    )
}

fn too_large(endpoint: &Endpoint, max_bytes: usize) -> BackendError {
    BackendError::new(
        ErrorKind::TooLarge,
        format!("{} sent a reply past the limit of {max_bytes} bytes", endpoint.host()),
        format!("Check that {} points to the provider's API", endpoint.settings.base_url),
    )
}

/// The outer errors only say that sending failed; the innermost says why.
fn root_cause(endpoint: &Endpoint, mut error: &dyn Error) -> String {
    while let Some(source) = error.source() {
        error = source;
    }
    endpoint.quote(&error.to_string())
}
