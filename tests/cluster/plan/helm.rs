//! `--release` and `--cluster`, against what Helm and Kubernetes' controllers then do.

use std::thread;

use serde_json::{Value, json};

use super::{Planned, chance};
use rig::objects::{self, With};
use rig::{Cluster, Driver, Fields, Helm, Kubernetes, Output, PROVISIONER, Run, binary, eventually, repository, tools};

/// A namespace with the release "app" of the chart `changing`.
pub struct Team<'a> {
    cluster: &'a Cluster,
    namespace: String,
    helm: Helm,
    chart: String,
}

impl<'a> Team<'a> {
    pub fn new(cluster: &'a Cluster, namespace: &str, helm: Helm) -> Self {
        cluster.create_namespace(namespace);
        Self { cluster, namespace: namespace.into(), helm, chart: repository("tests/fixtures/charts/changing") }
    }

    /// `values` are as for `--set`.
    pub fn helm(&self, verb: &str, values: &str) -> Output {
        self.cluster.helm_version(self.helm, &[verb, "app", &self.chart, "-n", &self.namespace, "--set", values])
    }

    /// A shell line, with this team's Helm. `$0` is the chart.
    fn shell(&self, line: &str) -> Output {
        let folders = [binary().into(), tools::helm(self.helm)].map(|it| it.parent().unwrap().display().to_string());
        let line = format!("PATH={}:$PATH; {}", folders.join(":"), line.replace("NS", &self.namespace));
        self.cluster.command("sh").args(["-c", &line, &self.chart]).run()
    }

    pub fn plan(&self, values: &str) -> Planned {
        Planned::read(self.shell(&format!("storage-gate plan -o json --release app -n NS --chart $0 --set {values}")))
    }

    pub fn list(&self, api: &str, plural: &str) -> Vec<Value> {
        self.cluster.api().list(&format!("{api}/namespaces/{}/{plural}", self.namespace))
    }

    /// Waits until all pods run and all PVCs are bound.
    pub fn settle(&self) {
        eventually(&format!("the pods in {} run", self.namespace), || {
            let workloads =
                [self.list("/apis/apps/v1", "deployments"), self.list("/apis/apps/v1", "statefulsets")].concat();
            workloads.iter().all(|it| {
                it["status"]["readyReplicas"] == it["spec"]["replicas"]
                    && it["status"]["observedGeneration"] == it["metadata"]["generation"]
            }) && self.list("/api/v1", "persistentvolumeclaims").iter().all(|it| it["status"]["phase"] == "Bound")
        });
    }

    /// Returns the name of the PV of the release's PVC.
    fn install(&self) -> String {
        self.helm("install", "db.enabled=false").succeeds();
        let volume = self.cluster.volume_of(&self.namespace, "app-files");
        self.cluster.disks.write(&volume, "data");
        volume
    }

    fn is_deleted(&self) -> bool {
        let claim = self.cluster.api().read(&objects::claim(&self.namespace, "app-files"));
        claim.status == 404 || !claim.json()["metadata"]["deletionTimestamp"].is_null()
    }
}

#[test]
fn helm_does_what_was_planned() {
    let cluster = Cluster::builder(Kubernetes::V1_34).nodes([Driver::new(PROVISIONER)]).start();
    for (name, grows) in [("growing", true), ("fixed", false), ("other", true)] {
        cluster.api().create(&objects::class(name).with(json!({"allowVolumeExpansion": grows}))).succeeds();
    }
    chance::play(&cluster);
    thread::scope(|scope| {
        for (helm, name) in [(Helm::V3_19, "three"), (Helm::V4, "four")] {
            let cluster = &cluster;
            scope.spawn(move || the_advice_keeps_the_data(&Team::new(cluster, &format!("advice-{name}"), helm)));
            scope.spawn(move || {
                an_uninstall_ignores_the_live_mark(&Team::new(cluster, &format!("uninstall-{name}"), helm))
            });
        }
        the_release_is_read_as_helm_reads_it(&Team::new(&cluster, "reading", Helm::V3_19));
    });
    keep_deleted_counts_as_protection(&Team::new(&cluster, "keeping", Helm::V4));
}

fn the_advice_keeps_the_data(team: &Team<'_>) {
    let (volume, renamed) = (team.install(), "db.enabled=false,fullnameOverride=new");
    let planned = team.plan(renamed);
    planned.is(&["!delete app-files", "create new-files"]).has("protectedBy", "nothing");
    team.shell(planned.json.text("/claims/0/fix").split('`').nth(1).unwrap()).succeeds();
    team.plan(renamed).is(&["!abandon app-files", "create new-files"]).says(&["existingClaim"]);
    let safe = format!("{renamed},persistence.existingClaim=app-files");
    team.plan(&safe).is(&[]);

    let upgrade = format!("helm upgrade app $0 -n NS --set {safe}");
    let forced = format!("{upgrade} {}", team.helm.force().join(" "));
    for step in [&*upgrade, "helm rollback app 1 -n NS", &upgrade, &forced, "helm uninstall app -n NS"] {
        match team.shell(step) {
            rollback if step.contains("rollback") && team.helm != Helm::V4 => {
                rollback.fails_with(&["no PersistentVolumeClaim with the name \"app-files\" found"])
            }
            output => output.succeeds(),
        };
        assert!(!team.is_deleted() && team.cluster.disks.read(&volume).is_some(), "after {step}");
    }
}

fn an_uninstall_ignores_the_live_mark(team: &Team<'_>) {
    team.install();
    team.shell("kubectl annotate pvc app-files -n NS helm.sh/resource-policy=keep").succeeds();
    let nothing = team.cluster.scratch().write(&format!("{}.yaml", team.namespace), "");
    let line = format!("helm get manifest app -n NS | storage-gate plan -o json --cluster -n NS --from - {nothing}");
    Planned::read(team.shell(&line)).is(&["delete app-files"]).says(&["The uninstall deletes the PVC"]);
    team.shell("helm uninstall app -n NS").succeeds();
    assert!(team.is_deleted());
}

fn the_release_is_read_as_helm_reads_it(team: &Team<'_>) {
    team.install();
    let plan = |flags: &str| team.shell(&format!("storage-gate plan -o json -n NS {flags}"));
    plan("--release apq --chart $0").fails_with(&["has no Helm release \"apq\""]);
    Planned::read(plan("--release app --chart $0")).is(&[]).notes(&["keeps its values"]);
    let piped = "helm template app $0 --set db.enabled=false,persistence.enabled=false | storage-gate plan -o json -n NS --release app -";
    Planned::read(team.shell(piped)).is(&["!delete app-files"]);
    let nothing = Planned::read(team.shell("false | storage-gate plan -o json -n NS --release app -"));
    assert_eq!((nothing.rows().len(), nothing.output.code), (0, Some(2)));

    // After a failed upgrade, Helm starts from the revision that is deployed.
    team.helm("upgrade", "db.enabled=false,persistence.size=1Gi").fails_with(&["app-files"]);
    team.plan("db.enabled=false").is(&[]);
    // It puts back the size of a PVC that was grown by hand, which Kubernetes refuses.
    team.shell("kubectl patch pvc app-files -n NS -p 'spec: {resources: {requests: {storage: 5Gi}}}'").succeeds();
    eventually("the PVC has grown", || {
        team.list("/api/v1", "persistentvolumeclaims")[0]["status"]["capacity"]["storage"] == "5Gi"
    });
    team.plan("db.enabled=false").is(&["!refuse app-files"]);
    team.helm("upgrade", "db.enabled=false").fails_with(&["app-files"]);
}

fn keep_deleted_counts_as_protection(team: &Team<'_>) {
    team.install();
    let _gate = team.cluster.gate().keep_deleted("7d").start();
    team.plan("db.enabled=false,persistence.enabled=false")
        .is(&["!delete app-files"])
        .has("protectedBy", "keepDeleted");
}
