//! Someone who runs `check --chart` with one version of Helm.

use std::process::Command;

use super::Checked;
use rig::{Helm, Scratch, binary, repository, tools};

pub const RELEASE: &str = "apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: app, namespace: shop}
spec:
  chartRef: {kind: OCIRepository, name: app}
";

pub fn shop() -> String {
    repository("tests/fixtures/charts/shop")
}

pub struct User {
    pub home: Scratch,
    pub helm: Helm,
}

impl User {
    pub fn with(helm: Helm) -> Self {
        Self { home: Scratch::default(), helm }
    }

    /// The three Helm versions word their errors differently, and 3.9 has another validator of schemas.
    pub fn each() -> impl Iterator<Item = Self> {
        [Helm::V3_9, Helm::V3_19, Helm::V4].into_iter().map(Self::with)
    }

    pub fn command(&self) -> Command {
        let mut command = self.home.command(binary());
        command.env("PATH", tools::helm(self.helm).parent().unwrap());
        command
    }

    pub fn check_chart(&self, chart: &str, input: &str) -> Checked {
        Checked::of(self.command(), &["--chart", chart], input)
    }

    pub fn check(&self, input: &str) -> Checked {
        self.check_chart(&shop(), input)
    }

    pub fn values(&self, values: &str) -> Checked {
        self.check(&format!("{RELEASE}  values: {values}\n"))
    }
}
