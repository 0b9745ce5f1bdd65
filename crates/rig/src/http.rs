//! A blocking HTTP client that keeps connections alive and never retries.

use std::time::Duration;

use serde_json::Value;
use ureq::tls::{PemItem, RootCerts, TlsConfig};

use super::assert_contains;

#[expect(deprecated, reason = "ring is the provider that the server uses")]
pub fn crypto() -> rustls::crypto::CryptoProvider {
    rustls::crypto::ring::default_provider()
}

#[derive(Clone)]
pub struct Http(ureq::Agent);

impl Http {
    pub fn plain() -> Self {
        Self::trusting("")
    }

    /// Trusts the certificates in `pem` and no others.
    pub fn trusting(pem: &str) -> Self {
        let roots: Vec<_> = ureq::tls::parse_pem(pem.as_bytes())
            .filter_map(|item| match item.expect("bad PEM") {
                PemItem::Certificate(certificate) => Some(certificate),
                _ => None,
            })
            .collect();
        let tls = TlsConfig::builder()
            .unversioned_rustls_crypto_provider(crypto().into())
            .root_certs(RootCerts::new_with_certs(&roots))
            .build();
        let config = ureq::Agent::config_builder()
            .tls_config(tls)
            .proxy(None)
            .http_status_as_error(false)
            .max_idle_connections(64)
            .max_idle_connections_per_host(64)
            .timeout_connect(Some(Duration::from_secs(60)))
            .timeout_recv_response(Some(Duration::from_secs(90)))
            .build();
        Self(config.into())
    }

    pub fn get(&self, url: &str) -> Reply {
        self.send("GET", url, &[], &[])
    }

    pub fn post_json(&self, url: &str, body: impl AsRef<[u8]>) -> Reply {
        self.send("POST", url, &[("Content-Type", "application/json")], body.as_ref())
    }

    pub fn send(&self, method: &str, url: &str, headers: &[(&str, &str)], body: &[u8]) -> Reply {
        self.try_send(method, url, headers, body).unwrap_or_else(|error| Reply {
            status: 0,
            text: format!("{method} {url}: {error}"),
            warnings: Vec::new(),
            retry_after: None,
        })
    }

    fn try_send(&self, method: &str, url: &str, headers: &[(&str, &str)], body: &[u8]) -> Result<Reply, ureq::Error> {
        let mut request = ureq::http::Request::builder().method(method).uri(url);
        for (name, value) in headers {
            request = request.header(*name, *value);
        }
        let mut response = match method {
            "GET" | "DELETE" if body.is_empty() => self.0.run(request.body(())?)?,
            _ => self.0.run(request.body(body)?)?,
        };
        let header = |name| -> Vec<String> {
            let values = response.headers().get_all(name).iter();
            values.map(|value| String::from_utf8_lossy(value.as_bytes()).into_owned()).collect()
        };
        Ok(Reply {
            status: response.status().as_u16(),
            warnings: header("warning"),
            retry_after: header("retry-after").first().and_then(|seconds| seconds.parse().ok()),
            text: response.body_mut().with_config().read_to_string()?,
        })
    }
}

#[derive(Debug)]
pub struct Reply {
    /// 0 when there was no answer; `text` then says why.
    pub status: u16,
    pub text: String,
    /// The `Warning` headers, which carry a webhook's warnings.
    pub warnings: Vec<String>,
    pub retry_after: Option<u64>,
}

impl Reply {
    pub fn success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    /// `Null` when the body is not JSON.
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.text).unwrap_or_default()
    }

    /// The message of a Kubernetes `Status`, or else the whole body.
    pub fn message(&self) -> String {
        self.json()["message"].as_str().unwrap_or(&self.text).to_owned()
    }

    /// Asserts a 2xx and returns the body.
    #[track_caller]
    pub fn succeeds(&self) -> Value {
        assert!(self.success(), "status {}: {}", self.status, self.message());
        self.json()
    }

    /// Asserts a 2xx with no warning.
    #[track_caller]
    pub fn succeeds_quietly(&self) -> Value {
        assert!(self.warnings.is_empty(), "unexpected warnings: {:#?}", self.warnings);
        self.succeeds()
    }

    /// Asserts a 2xx whose warnings contain each of `parts`.
    #[track_caller]
    pub fn warns_with(&self, parts: &[&str]) -> Value {
        let body = self.succeeds();
        assert_contains(&self.warnings.join("\n"), parts);
        body
    }

    #[track_caller]
    pub fn fails_with(&self, status: u16, parts: &[&str]) {
        assert_eq!(self.status, status, "{}", self.message());
        assert_contains(&self.message(), parts);
    }
}
