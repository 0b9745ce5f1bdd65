//! A real Prometheus that scrapes programs on loopback.

use serde_json::{Value, json};

use super::{Http, Port, Process, Scratch, eventually, tools};

pub struct Prometheus {
    _process: Process,
    port: Port,
    _scratch: Scratch,
}

impl Prometheus {
    /// Takes the entries of `scrape_configs`.
    pub fn start(jobs: &[Value]) -> Self {
        let (scratch, port) = (Scratch::default(), Port::reserve());
        let config = json!({"global": {"scrape_interval": "1s"}, "scrape_configs": jobs});
        let mut command = scratch.command(tools::prometheus());
        command.arg(format!("--config.file={}", scratch.write("prometheus.yaml", config.to_string())));
        command.args([format!("--storage.tsdb.path={}", scratch.path("data")), format!("--web.listen-address={port}")]);
        let mut process = Process::spawn(&mut command, &scratch.root().join("prometheus.log"));
        eventually("Prometheus is ready", || {
            process.assert_running();
            Http::plain().get(&format!("http://{port}/-/ready")).success()
        });
        Self { _process: process, port, _scratch: scratch }
    }

    /// The labels and the value of each series that the expression gives now.
    #[track_caller]
    pub fn query(&self, expression: &str) -> Vec<(Value, f64)> {
        let encoded: String = expression.bytes().map(|byte| format!("%{byte:02X}")).collect();
        let answer = Http::plain().get(&format!("http://{}/api/v1/query?query={encoded}", self.port)).succeeds();
        let sample = |series: &Value| (series["metric"].clone(), series["value"][1].as_str().unwrap().parse().unwrap());
        answer["data"]["result"].as_array().unwrap().iter().map(sample).collect()
    }
}
