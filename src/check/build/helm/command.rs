//! Runs the user's own Helm.

use std::env;
use std::ffi::OsString;

use anyhow::anyhow;

use crate::check::build::external::{Ended, Program, Runs};
use crate::model::Version;
use crate::prelude::*;

/// The variables that say how to reach a repository, and where the user's logins are. Only a pull gets them.
#[rustfmt::skip]
const PULL_VARIABLES: [&str; 9] = [
    "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "SSL_CERT_FILE", "SSL_CERT_DIR",
    "HELM_CONFIG_HOME", "HELM_REGISTRY_CONFIG", "HELM_REPOSITORY_CONFIG", "DOCKER_CONFIG",
];

#[derive(Clone)]
pub struct HelmTemplate<'a> {
    pub runs: &'a Runs,
    pub chart: &'a Path,
    pub release: &'a str,
    pub namespace: &'a str,
    pub version: Version,
    pub api_versions: Vec<String>,
    pub validates_schema: bool,
    pub includes_crds: bool,
    pub values: &'a Value,
}

/// The errors may quote any value, so they are never printed as they are.
pub enum RenderResult {
    Rendered(String),
    SchemaRefused(String),
    Failed(String),
}

/// Fails unless `helm` runs and can load the chart. If this passes, a render failure is caused by the values.
pub fn probe(chart: &Path) -> anyhow::Result<()> {
    run(&Runs::default(), &["show".into(), "chart".into(), chart.into()], "", chart)?
        .map(drop)
        .map_err(|cause| anyhow!("helm says: {cause}"))
}

impl HelmTemplate<'_> {
    pub fn run(&self) -> anyhow::Result<RenderResult> {
        let mut args: Vec<OsString> = vec!["template".into(), self.release.into(), self.chart.into()];
        // Values may come from Secrets, so they go through a pipe and touch neither disk nor the command line.
        args.extend(["--skip-tests", "--values=-"].map(OsString::from));
        args.extend(self.includes_crds.then(|| "--include-crds".into()));
        args.push(format!("--namespace={}", self.namespace).into());
        // Any patch release is fine, so use a high one that passes the chart's lower bound.
        args.push(format!("--kube-version={}.99", self.version).into());
        args.extend(self.api_versions.iter().map(|version| format!("--api-versions={version}").into()));
        args.extend((!self.validates_schema).then(|| "--skip-schema-validation".into()));
        let values = if self.values.is_null() { String::new() } else { yaml::from_json(self.values) };
        Ok(match run(self.runs, &args, &values, self.chart)? {
            Ok(manifests) => RenderResult::Rendered(manifests),
            // A template's own error can say anything, but it is never at the start of the message.
            Err(error) if error.starts_with("unknown flag") => bail!("helm says: {error}"),
            Err(error) if error.starts_with("values don't meet the specifications") => {
                RenderResult::SchemaRefused(error)
            }
            Err(error) => RenderResult::Failed(error),
        })
    }
}

/// Returns standard output, or on failure everything that Helm printed. Helm keeps its downloads in `scratch`, and
/// finds no plugins.
pub fn run_with_logins(args: &[OsString], scratch: &Path) -> anyhow::Result<Result<String, String>> {
    let mut helm = program()?;
    helm.variables = &PULL_VARIABLES;
    helm.settings = vec![("HELM_CACHE_HOME", scratch.join("cache")), ("HELM_PLUGINS", scratch.join("plugins"))];
    let Ended { status, output, errors } = helm.run(args, "").context("`helm` cannot be run")?;
    Ok(if status.success() { Ok(output) } else { Err(output + &errors) })
}

fn program() -> anyhow::Result<Program> {
    Program::find("helm", &env::var_os("PATH").unwrap_or_default())
        .context("it needs `helm` on PATH, and there is none")
}

/// Standard output, or Helm's error message.
fn run(runs: &Runs, args: &[OsString], input: &str, chart: &Path) -> anyhow::Result<Result<String, String>> {
    let ended = runs.run(&program()?, args, input, chart).context("cannot run `helm`")?;
    if ended.status.success() {
        return Ok(Ok(ended.output));
    }
    let stderr = &ended.errors;
    // Warnings come first, and may quote values.
    let Some(error) = stderr.strip_prefix("Error: ").or_else(|| Some(stderr.split_once("\nError: ")?.1)) else {
        bail!("cannot run `helm`: {}", ended.without_message())
    };
    Ok(Err(error.split("Use --debug").next().unwrap_or_default().trim().to_owned()))
}
