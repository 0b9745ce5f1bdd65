//! An HTTP chart repository and a real OCI registry, on loopback.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::{fs, thread};

use serde_json::json;

use super::{Helm, Http, Port, Process, Run, Scratch, eventually, tools};

/// The user and the password of a private server.
pub const LOGIN: [&str; 2] = ["robot", "canary-password"];
const AUTHORIZATION: &str = "Basic cm9ib3Q6Y2FuYXJ5LXBhc3N3b3Jk";
const HTPASSWD: &str = "robot:$2b$04$q5QQsx4IU/yh7.swGlhQl.dKxuWleoMrXcyhyrAKNHZ2YGH8bDOwW";

/// Serves a folder. Paths below `/private` require [`LOGIN`].
pub struct ChartRepository {
    pub url: String,
    pub folder: Scratch,
    requests: Arc<Mutex<Vec<String>>>,
}

impl ChartRepository {
    pub fn start() -> Self {
        let (listener, folder) = (TcpListener::bind("127.0.0.1:0").unwrap(), Scratch::default());
        let (url, requests) = (format!("http://{}", listener.local_addr().unwrap()), Arc::<Mutex<Vec<_>>>::default());
        let (root, log) = (folder.path(""), Arc::clone(&requests));
        thread::spawn(move || listener.incoming().flatten().for_each(|stream| answer(&stream, &root, &log)));
        Self { url, folder, requests }
    }

    /// Packages the chart's folder with the real Helm, and lists it in the index.
    pub fn add(&self, chart: &str, version: &str) {
        let helm = |args: &[&str]| self.folder.command(tools::helm(Helm::V3_19)).args(args).run().succeeds();
        helm(&["package", chart, "--version", version, "-d", &self.folder.path("")]);
        helm(&["repo", "index", &self.folder.path("")]);
    }

    /// The paths that were asked for since the last call.
    pub fn take_requests(&self) -> Vec<String> {
        std::mem::take(&mut self.requests.lock().unwrap())
    }
}

fn answer(mut stream: &TcpStream, root: &str, log: &Mutex<Vec<String>>) {
    let head: Vec<_> = BufReader::new(stream).lines().map_while(Result::ok).take_while(|it| !it.is_empty()).collect();
    let path = head.first().and_then(|line| line.split(' ').nth(1)).unwrap_or_default();
    log.lock().unwrap().push(path.to_owned());
    let (status, body) = match fs::read(format!("{root}{}", path.trim_start_matches("/private"))) {
        _ if path.starts_with("/private") && !head.iter().any(|line| line.ends_with(AUTHORIZATION)) => {
            ("401 Unauthorized", Vec::new())
        }
        Ok(body) => ("200 OK", body),
        Err(_) => ("404 Not Found", Vec::new()),
    };
    let head = format!("HTTP/1.1 {status}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", body.len());
    // The client may have given up.
    let _ = stream.write_all(&[head.as_bytes(), &body].concat());
}

/// It requires [`LOGIN`], and has no TLS.
pub struct Registry {
    process: Process,
    pub port: Port,
    scratch: Scratch,
}

impl Registry {
    pub fn start() -> Self {
        let (scratch, port) = (Scratch::default(), Port::reserve());
        let config = json!({
            "version": "0.1",
            "storage": {"filesystem": {"rootdirectory": scratch.path("data")}},
            "http": {"addr": port.to_string()},
            "auth": {"htpasswd": {"realm": "tests", "path": scratch.write("htpasswd", HTPASSWD)}},
        });
        let mut command = scratch.command(tools::registry());
        command.args(["serve", &scratch.write("config.yaml", config.to_string())]);
        let mut process = Process::spawn(&mut command, &scratch.root().join("registry.log"));
        eventually("the registry is ready", || {
            process.assert_running();
            Http::plain().get(&format!("http://{port}/")).success()
        });
        let registry = Self { process, port, scratch };
        registry.log_in(&registry.scratch);
        registry
    }

    /// `helm registry login`, for the user whose home this is.
    pub fn log_in(&self, home: &Scratch) {
        let login = ["registry", "login", "--plain-http", "-u", LOGIN[0], "-p", LOGIN[1], &self.port.to_string()];
        home.command(tools::helm(Helm::V3_19)).args(login).run().succeeds();
    }

    pub fn url(&self) -> String {
        format!("oci://{}/charts", self.port)
    }

    pub fn push(&self, archive: &str) {
        let push = ["push", "--plain-http", archive, &self.url()];
        self.scratch.command(tools::helm(Helm::V3_19)).args(push).run().succeeds();
    }

    pub fn requests(&self) -> usize {
        self.process.log().matches("/v2/").count()
    }
}
