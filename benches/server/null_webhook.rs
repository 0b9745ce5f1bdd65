//! The yardstick: our own listener and TLS, with a handler that reads the uid and says yes.

use std::process::Command;
use std::{env, fs};

use axum::Router;
use axum::body::Bytes;
use axum::http::header::CONTENT_TYPE;
use axum::routing::post;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use serde::Deserialize;
use tokio_util::sync::CancellationToken;

use rig::{self, Port, Process, Scratch, Wire, eventually};

pub const MODE: &str = "null-webhook";

pub struct NullWebhook {
    pub process: Process,
    pub port: Port,
    pub ca: String,
    _folder: Scratch,
}

impl NullWebhook {
    /// In a process of its own, so that its CPU time and memory can be read.
    pub fn start() -> Self {
        let (folder, port) = (Scratch::default(), Port::reserve());
        let pair = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        let file = folder.write("pair.pem", pair.cert.pem() + &pair.signing_key.serialize_pem());
        let mut command = Command::new(env::current_exe().unwrap());
        let process = Process::spawn(command.args([MODE, &port.to_string(), &file]), &folder.root().join("log"));
        let ca = pair.cert.pem();
        eventually("the null webhook listens", || Wire::open(port.address(), "127.0.0.1", &ca).is_ok());
        Self { process, port, ca, _folder: folder }
    }
}

#[derive(Deserialize)]
struct Review<'a> {
    #[serde(borrow)]
    request: Request<'a>,
}

#[derive(Deserialize)]
struct Request<'a> {
    uid: &'a str,
}

pub fn serve(arguments: &[String]) {
    let pem = fs::read(&arguments[1]).unwrap();
    let (chain, key) =
        (vec![CertificateDer::from_pem_slice(&pem).unwrap()], PrivateKeyDer::from_pem_slice(&pem).unwrap());
    let builder =
        rustls::ServerConfig::builder_with_provider(rig::crypto().into()).with_safe_default_protocol_versions();
    let tls = builder.unwrap().with_no_client_auth().with_single_cert(chain, key).unwrap();
    let admit = post(|body: Bytes| async move {
        let uid = serde_json::from_slice::<Review<'_>>(&body).unwrap().request.uid;
        let head = r#"{"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","response":{"allowed":true,"uid":"#;
        ([(CONTENT_TYPE, "application/json")], format!("{head}{uid:?}}}}}"))
    });
    let router = Router::new().route("/mutate", admit.clone()).route("/validate", admit);
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build().unwrap();
    runtime.block_on(async {
        let listener = tokio::net::TcpListener::bind(&arguments[0]).await.unwrap();
        storage_gate::daemon::http::serve(listener, Some(tls), router, CancellationToken::new(), Default::default())
            .await;
    });
}
