//! A repository on disk, and someone who checks it with Helm and kubectl on PATH.

use std::env;
use std::process::Command;

use super::Checked;
use rig::{Helm, Run, Scratch, binary, tools};

pub const URL: &str = "https://git.example/team/ops.git";

pub const CLASS: &str = "apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: gp3
  annotations: {storageclass.kubernetes.io/is-default-class: \"true\"}
provisioner: ebs.csi.aws.com
---
{apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: ebs.csi.aws.com}}
";

/// Its class is on line 6.
pub fn claim(name: &str, class: &str) -> String {
    format!(
        "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata:\n  name: {name}\nspec:\n  storageClassName: {class}\n  \
        accessModes: [ReadWriteOnce]\n  resources: {{requests: {{storage: 1Gi}}}}\n"
    )
}

/// `source` starts on line 6, and is indented by two more spaces.
pub fn application(name: &str, source: &str) -> String {
    format!(
        "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: {name}, namespace: argocd}}\nspec:\n  \
        destination: {{name: in-cluster, namespace: {name}}}\n  {}\n",
        source.replace("HERE", URL).replace('\n', "\n  ")
    )
}

pub struct Checkout {
    pub home: Scratch,
    helm: Helm,
}

impl Checkout {
    /// It has the chart `charts/wiki`.
    pub fn with(helm: Helm) -> Self {
        let checkout = Self { home: Scratch::default(), helm };
        checkout
            .write(".git/config", "[core]\n\tbare = false\n[remote \"origin\"]\n\turl = git@git.example:team/ops\n");
        for file in
            ["Chart.yaml", "values.yaml", "templates/claim.yaml", "templates/deployment.yaml", "templates/_helpers.tpl"]
        {
            let text = std::fs::read_to_string(rig::repository(&format!("tests/fixtures/charts/wiki/{file}"))).unwrap();
            checkout.write(&format!("charts/wiki/{file}"), &text);
        }
        checkout
    }

    pub fn new() -> Self {
        Self::with(Helm::V3_19)
    }

    pub fn write(&self, name: &str, text: &str) -> &Self {
        self.home.write(&format!("ops/{name}"), text);
        self
    }

    pub fn path(&self, name: &str) -> String {
        self.home.path(&format!("ops/{name}"))
    }

    pub fn command(&self) -> Command {
        let programs = [tools::helm(self.helm), tools::kubectl()];
        let mut command = self.home.command(binary());
        command.env("PATH", env::join_paths(programs.iter().filter_map(|it| it.parent())).unwrap());
        command.current_dir(self.path(""));
        command
    }

    /// `words` are split at spaces.
    pub fn check(&self, words: &str) -> Checked {
        Checked::read(self.command().args(["check", "--format=json"]).args(words.split(' ')).run())
    }
}
