//! `check` and a real API server with storage-gate give the same results.

use std::collections::BTreeSet;
use std::fs;

use serde_json::Value;
use storage_gate::rules;

use super::{Checked, forced, mutations};
use rig::{Cluster, Kubernetes, Reply, binary, eventually, objects, repository};

/// These need Secrets or ConfigMaps, which the server may not read.
const BEYOND_THE_SERVER: [&str; 3] = ["missing-secret", "missing-values-source", "mounted-object-not-found"];

/// Whether the object is denied, and the rules that it breaks.
type Decision = (bool, BTreeSet<String>);

fn by_check(cluster: &Cluster, case: &str, object: &Value) -> Decision {
    let mut findings = Checked::of(cluster.scratch().command(binary()), &["--whole-cluster"], case).findings;
    findings.retain(|finding| {
        finding["kind"] == object["kind"]
            && finding["name"] == object["metadata"]["name"]
            && BEYOND_THE_SERVER.iter().all(|rule| finding["rule"] != *rule)
    });
    let rules = findings.iter().map(|finding| finding["rule"].as_str().unwrap().to_owned());
    (findings.iter().any(|finding| finding["severity"] == "deny"), rules.collect())
}

fn by_admission(reply: &Reply) -> Decision {
    let text = format!("{} {:?}", reply.text, reply.warnings);
    let rules = rules::all().map(|rule| rule.id.to_owned()).filter(|id| text.contains(&format!("[{id}]")));
    (!reply.success(), rules.collect())
}

#[test]
fn admission_and_check_agree_on_every_case() {
    // Without protection finalizers, each case's objects are deleted at once.
    let cluster = Cluster::builder(Kubernetes::V1_34)
        .api_server_flag("--disable-admission-plugins=StorageObjectInUseProtection")
        .start();
    cluster.install_flux_crds();
    let _gate = cluster.gate().start();
    let api = cluster.api().as_manager("kubectl-create");
    let files = fs::read_dir(repository("tests/cases")).unwrap().map(|file| file.unwrap().path());
    for file in files.filter(|file| file.extension().is_some_and(|ending| ending == "yaml")) {
        let case = fs::read_to_string(&file).unwrap();
        let mut given = objects::from_yaml(&case);
        for namespace in given.iter().filter_map(|object| object["metadata"]["namespace"].as_str()) {
            api.apply(&objects::namespace(namespace)).succeeds();
        }
        for namespace in given.extract_if(.., |object| object["kind"] == "Namespace") {
            api.apply(&namespace).succeeds();
        }
        let last = given.pop().unwrap();
        for object in &given {
            // storage-gate may still see the case before this one.
            eventually(&format!("{object} is created"), || api.create(object).success());
            if let Some(status) = object.get("status") {
                api.set_status(object, status).succeeds();
            }
        }

        let expected = by_check(&cluster, &case, &last);
        let mut seen = String::new();
        eventually(&format!("admission gives {expected:?} for {}", file.display()), || {
            let reply = api.dry_run().create(&last);
            let said =
                format!("{} {} {:?}", reply.status, if reply.success() { "" } else { &reply.text }, reply.warnings);
            if said != seen {
                println!("{}: {said}", file.display());
                seen = said;
            }
            by_admission(&reply) == expected
        });
        for object in &given {
            api.delete(object).succeeds();
        }
    }
}

#[test]
fn the_api_server_refuses_what_check_says_it_would() {
    let cluster = Cluster::builder(Kubernetes::V1_34)
        .api_server_flag("--disable-admission-plugins=StorageObjectInUseProtection")
        .start();
    forced::apply_keeps_a_bound_claim_after_a_fix(&cluster);
    mutations::get_the_verdicts_of_the_api_server(&cluster);
    for document in include_str!("../../fixtures/refusals.yaml").split("---\n").skip(1) {
        let file = cluster.scratch().write("object.yaml", document);
        let output = cluster.kubectl(&["create", "--dry-run=server", "-f", &file]);
        assert_eq!(output.success(), document.starts_with("# accepted"), "{document}\n{}", output.text());
    }
}
