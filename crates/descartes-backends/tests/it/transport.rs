//! Connections, deadlines and limits.

use std::time::{Duration, SystemTime};

use descartes_backends::{BackendError, ErrorKind, Meter, OpenAiCompatible, Reasoner};
use futures_util::future::join_all;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::sleep;

use crate::support::*;

/// For behaviour below HTTP, which a mock server hides.
async fn bare_server(timeout: Duration) -> (TcpListener, OpenAiCompatible) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let mut policy = policy();
    policy.timeout = timeout;
    (listener, client(policy, &url, None).unwrap())
}

async fn read_request(stream: &mut TcpStream) {
    let mut request = Vec::new();
    while !request.ends_with(b"}") || !request.windows(3).any(|end| end == b"\"}]") {
        assert_ne!(stream.read_buf(&mut request).await.unwrap(), 0);
    }
}

async fn ask(client: &OpenAiCompatible) -> Result<String, BackendError> {
    client.complete(&chat(), &Meter::default()).await
}

#[tokio::test]
async fn calls_share_a_connection() {
    let (listener, client) = bare_server(Duration::from_secs(30)).await;
    tokio::spawn(async move {
        let (mut only, _) = listener.accept().await.unwrap();
        let body = r#"{"choices":[{"message":{"content":"Yes"}}]}"#;
        let reply = format!("HTTP/1.1 200 OK\r\ncontent-length: {}\r\n\r\n{body}", body.len());
        for _ in 0..3 {
            read_request(&mut only).await;
            only.write_all(reply.as_bytes()).await.unwrap();
        }
    });
    for _ in 0..3 {
        assert_eq!(ask(&client).await.unwrap(), "Yes");
    }
}

#[tokio::test]
async fn endless_padding_does_not_extend_the_deadline() {
    let (listener, client) = bare_server(Duration::from_millis(200)).await;
    tokio::spawn(async move {
        let (mut stream, _) = listener.accept().await.unwrap();
        read_request(&mut stream).await;
        stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await.unwrap();
        while stream.write_all(b" ").await.is_ok() {
            sleep(Duration::from_millis(5)).await;
        }
    });
    assert_eq!(ask(&client).await.unwrap_err().kind(), ErrorKind::TimedOut);
}

#[tokio::test]
async fn a_broken_connection_is_retried_and_then_reported() {
    let (listener, client) = bare_server(Duration::from_secs(30)).await;
    tokio::spawn(async move { while listener.accept().await.is_ok() {} });
    let error = ask(&client).await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unreachable);
    assert_mentions(&error, &["tried 3 times", "DESCARTES_BASE_URL"]);
}

#[tokio::test]
async fn a_reply_past_the_limit_is_refused() {
    let mut policy = policy();
    policy.max_reply_bytes = 1000;
    let error = Provider::under(policy, saying("x".repeat(1000))).await.ask().await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::TooLarge);
    assert_mentions(&error, &["1000 bytes"]);
}

#[tokio::test]
async fn retry_after_is_obeyed_unless_it_would_pass_the_deadline() {
    let provider = Provider::replying(saying("Yes")).await;
    let limited = |name, value: &str| failing(429, "wait").insert_header(name, value);
    for soon in ["0.01", "-1", "NaN", "soon", "Thu, 01 Jan 1970 00:00:00 GMT"] {
        provider.once(limited("retry-after", soon)).await;
        assert_eq!(provider.ask().await.unwrap(), "Yes");
        assert_eq!(provider.meter.take().requests, 2);
    }
    let date = httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(3600));
    for (name, late) in [("retry-after", "3600"), ("retry-after", &date), ("retry-after-ms", "4e6")]
    {
        provider.once(limited(name, late)).await;
        assert_mentions(&provider.ask().await.unwrap_err(), &["would pass DESCARTES_TIMEOUT"]);
        assert_eq!(provider.meter.take().requests, 1);
    }
}

#[tokio::test]
async fn a_rate_limit_narrows_concurrency_and_cancelling_frees_it() {
    for (rate_limited, in_flight) in [(false, 4), (true, 2)] {
        let mut policy = policy();
        (policy.concurrency, policy.retries) = (4, 0);
        let never = saying("late").set_delay(Duration::from_secs(60));
        let provider = Provider::under(policy, never).await;
        provider.once(failing(if rate_limited { 429 } else { 500 }, "no")).await;
        provider.ask().await.unwrap_err();
        provider.meter.take();

        for round in 1..=2 {
            let arrived = async {
                while provider.requests().await.len() < 1 + round * in_flight {
                    sleep(Duration::from_millis(2)).await;
                }
            };
            tokio::select! {
                _ = join_all((0..10).map(|_| provider.ask())) => panic!("no call should end"),
                () = arrived => assert_eq!(provider.meter.take().requests, in_flight as u64),
            }
        }
    }
}

/// Certificates and proxies are read from the environment, so this runs itself again in a child.
#[cfg(target_os = "linux")]
#[tokio::test]
async fn loopback_needs_no_certificates_and_skips_the_proxy() {
    const IN_CHILD: &str = "DESCARTES_TEST_WITHOUT_CERTIFICATES";
    let provider = Provider::replying(saying("Yes")).await;
    if std::env::var_os(IN_CHILD).is_some() {
        assert_eq!(provider.ask().await.unwrap(), "Yes");
        let tls = client(policy(), &format!("https://{}", provider.server.address()), None);
        assert_mentions(&ask(&tls.unwrap()).await.unwrap_err(), &["SSL_CERT_FILE"]);
        return;
    }
    let child = tokio::process::Command::new(std::env::current_exe().unwrap())
        .arg("loopback_needs_no_certificates_and_skips_the_proxy")
        .env_clear()
        .envs([(IN_CHILD, "1"), ("SSL_CERT_FILE", "/dev/null")])
        .env("HTTP_PROXY", provider.server.uri())
        .output()
        .await
        .unwrap();
    let printed = String::from_utf8_lossy(&child.stdout);
    assert!(child.status.success() && printed.contains("1 passed"), "{printed}");
    assert!(provider.requests().await.is_empty());
}
