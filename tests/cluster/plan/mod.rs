//! `storage-gate plan`, with real git, kubectl and Helm. `helm` then makes the changes on a cluster.

mod argocd;
mod chance;
mod files;
mod flux;
mod focus;
mod git;
mod helm;
mod output;

use std::process::Command;
use std::{env, fs};

use serde_json::Value;

use rig::{Fields, Helm, Output, Run, Scratch, assert_contains, binary, repository, tools};

const CLASS: &str = "---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: disks, annotations: {storageclass.kubernetes.io/is-default-class: \"true\"}}
provisioner: ebs.csi.aws.com
allowVolumeExpansion: true
volumeBindingMode: WaitForFirstConsumer
";

/// Its name is on its fifth line. `metadata` has more fields, each after a comma.
fn marked_claim(name: &str, metadata: &str) -> String {
    format!(
        "---\napiVersion: v1\nkind: PersistentVolumeClaim\nmetadata:\n  {{name: {name}, namespace: shop{metadata}}}\nspec:\n  \
        accessModes: [ReadWriteOnce]\n  resources: {{requests: {{storage: 10Gi}}}}\n"
    )
}

fn claim(name: &str) -> String {
    marked_claim(name, "")
}

fn app(name: &str, claim: &str) -> String {
    format!(
        "---\napiVersion: apps/v1\nkind: Deployment\nmetadata: {{name: {name}, namespace: shop}}\nspec:\n  \
        selector: {{matchLabels: {{a: b}}}}\n  strategy: {{type: Recreate}}\n  template:\n    metadata: {{labels: {{a: b}}}}\n    \
        spec:\n      containers: [{{name: main, image: '{name}:1', volumeMounts: [{{name: data, mountPath: /data}}]}}]\n      \
        volumes: [{{name: data, persistentVolumeClaim: {{claimName: {claim}}}}}]\n"
    )
}

/// `spec` has more lines.
fn stateful_set(name: &str, replicas: u32, spec: &str) -> String {
    format!(
        "---\napiVersion: apps/v1\nkind: StatefulSet\nmetadata: {{name: {name}, namespace: shop}}\nspec:\n  replicas: {replicas}\n  \
        {spec}\n  selector: {{matchLabels: {{a: b}}}}\n  template:\n    metadata: {{labels: {{a: b}}}}\n    \
        spec: {{containers: [{{name: main, image: 'db:1', volumeMounts: [{{name: data, mountPath: /data}}]}}]}}\n  \
        volumeClaimTemplates:\n  - metadata: {{name: data}}\n    \
        spec: {{accessModes: [ReadWriteOnce], resources: {{requests: {{storage: 10Gi}}}}}}\n"
    )
}

/// A git checkout.
struct Repo(Scratch);

impl Repo {
    /// With these files in its first commit.
    fn with(files: &[(&str, &str)]) -> Self {
        let repo = Self(Scratch::default());
        fs::create_dir(repo.0.path("ops")).unwrap();
        repo.git("init -q -b main");
        repo.git("remote add origin https://git.example/ops");
        repo.write(files).commit("start");
        repo
    }

    /// An empty text removes the file.
    fn write(&self, files: &[(&str, &str)]) -> &Self {
        for (name, text) in files {
            match *text {
                "" => fs::remove_file(self.0.path(&format!("ops/{name}"))).unwrap(),
                text => drop(self.0.write(&format!("ops/{name}"), text)),
            }
        }
        self
    }

    /// Commits a chart of the fixtures as `charts/NAME`.
    fn add_chart(&self, name: &str) -> &Self {
        self.shell(&format!(
            "mkdir -p charts && cp -r {} charts",
            repository(&format!("tests/fixtures/charts/{name}"))
        ));
        self.commit("chart")
    }

    fn command(&self, program: &str) -> Command {
        let programs = [tools::helm(Helm::V3_19), tools::kubectl()].map(|it| it.parent().unwrap().to_owned());
        let mut command = self.0.command(program);
        command.env("PATH", env::join_paths(programs.into_iter().chain(env::split_paths(tools::path()))).unwrap());
        command.current_dir(self.0.path("ops"));
        command
    }

    fn shell(&self, line: &str) -> Output {
        self.command("sh").args(["-ec", line]).run().succeeds()
    }

    fn git(&self, words: &str) -> Output {
        self.shell(&format!("git -c user.name=test -c user.email=test@example.com {words}"))
    }

    fn commit(&self, message: &str) -> &Self {
        self.git("add -A");
        self.git(&format!("commit -q --allow-empty -m '{message}'"));
        self
    }

    /// `words` are split at spaces.
    fn run(&self, words: &str) -> Output {
        self.command(binary()).arg("plan").args(words.split(' ')).run()
    }

    fn plan(&self, words: &str) -> Planned {
        Planned::read(self.run(&format!("-o json {words}")))
    }

    /// Plans a commit of these files, and then undoes the commit.
    fn change(&self, files: &[(&str, &str)], words: &str) -> Planned {
        let planned = self.write(files).commit("change").plan(&format!("--base HEAD~1 {words}"));
        self.git("reset -q --hard HEAD~1");
        planned
    }
}

#[derive(Debug)]
struct Planned {
    json: Value,
    output: Output,
}

impl Planned {
    #[track_caller]
    fn read(output: Output) -> Self {
        Self { json: serde_json::from_str(&output.stdout).unwrap_or_else(|_| panic!("{output:#?}")), output }
    }

    /// Each row as `OUTCOME NAME`, with a `!` before one that fails.
    fn rows(&self) -> Vec<String> {
        let row = |it: &Value| {
            format!("{}{} {}", if it["fails"] == true { "!" } else { "" }, it.text("/outcome"), it.text("/name"))
        };
        self.json.items("/claims").iter().map(row).collect()
    }

    /// Asserts the rows, and the exit status that follows from them.
    #[track_caller]
    fn is(&self, rows: &[&str]) -> &Self {
        assert_eq!(self.rows(), rows, "{}", self.output.text());
        let fails = rows.iter().any(|row| row.starts_with('!'));
        assert_eq!(self.output.code, Some(fails.into()), "{}", self.output.text());
        self
    }

    /// Asserts that the first row's message and fix contain these words.
    #[track_caller]
    fn says(&self, words: &[&str]) -> &Self {
        assert_contains(
            &format!(
                "{} {}",
                self.json.text("/claims/0/message"),
                self.json["claims"][0]["fix"].as_str().unwrap_or("")
            ),
            words,
        );
        self
    }

    #[track_caller]
    fn has(&self, field: &str, value: impl Into<Value>) -> &Self {
        assert_eq!(self.json["claims"][0][field], value.into(), "{}", self.output.text());
        self
    }

    #[track_caller]
    fn notes(&self, words: &[&str]) -> &Self {
        assert_contains(&Vec::from_iter(self.json.items("/notes").iter().filter_map(Value::as_str)).join("\n"), words);
        self
    }

    fn rules(&self) -> Vec<&str> {
        self.json.items("/findings").iter().map(|it| it.text("/rule")).collect()
    }
}
