//! A chart is installed before the default class exists: on 1.24, five seconds before.

use std::time::{Duration, Instant};
use std::{env, fs, thread};

use super::{BLOG, BLOG_CLAIMS, NO_DEFAULT, class_of};
use rig::{Cluster, Kubernetes, Scratch, assert_contains, eventually, objects, repository};

/// Part of the story, not a wait for something to happen.
const HEAD_START: Duration = Duration::from_secs(5);

struct Release<'a> {
    chart: &'a str,
    name: &'a str,
    /// The chart's own PVC, then its StatefulSet's.
    claims: [&'a str; 2],
}

const BLOG_RELEASE: Release = Release { chart: BLOG, name: "blog", claims: BLOG_CLAIMS };

#[test]
fn without_the_gate_both_claims_stay_pending() {
    BLOG_RELEASE.is_stranded();
}

#[test]
fn with_the_gate_the_same_install_binds_both() {
    BLOG_RELEASE.is_rescued();
}

/// Without storage-gate this install works on 1.34, so it must work with it.
#[test]
fn a_new_cluster_waits_for_a_default_that_is_75_seconds_late() {
    let cluster = Cluster::builder(Kubernetes::V1_34).controllers().start();
    let _gate = cluster.gate().start();
    let chart = repository("tests/fixtures/charts/component");
    thread::scope(|scope| {
        let helm = scope.spawn(|| cluster.helm(&["install", "slow", &chart, "--wait", "--timeout=10m"]));
        thread::sleep(Duration::from_secs(75));
        assert!(!helm.is_finished(), "{}", helm.join().unwrap().text());
        cluster.api().create(&objects::default_class("standard")).succeeds();
        helm.join().unwrap().succeeds_with(&["STATUS: deployed"]);
    });
}

#[test]
#[ignore = "needs STORAGE_GATE_CORPUS"]
fn wordpress_from_the_corpus_is_stranded_and_rescued() {
    let corpus = env::var("STORAGE_GATE_CORPUS").expect("STORAGE_GATE_CORPUS is not set");
    let chart = Scratch::default();
    chart.write("Chart.yaml", "apiVersion: v2\nname: wordpress\nversion: 15.2.2\n");
    chart.write("rendered.yaml", fs::read(format!("{corpus}/rendered/wordpress-15.2.2.yaml")).unwrap());
    chart.write("templates/all.yaml", r#"{{ .Files.Get "rendered.yaml" }}"#);
    let release =
        Release { chart: &chart.path(""), name: "wordpress", claims: ["wordpress", "data-wordpress-mariadb-0"] };
    release.is_stranded();
    release.is_rescued();
}

impl Release<'_> {
    fn is_stranded(&self) {
        let cluster = Cluster::builder(Kubernetes::V1_24).controllers().start();
        let stored = |name| cluster.api().read(&objects::claim(self.name, name));
        self.install_before_the_default(&cluster, || {
            eventually("both claims exist", || self.claims.iter().all(|name| stored(name).success()));
        });

        // Once a later PVC has bound, the controllers have had their chance.
        cluster.api().create(&objects::claim_of_class(self.name, "later", "standard")).succeeds();
        cluster.wait_until_bound(self.name, "later");
        for name in self.claims {
            let claim = stored(name).succeeds();
            assert_eq!((claim["status"]["phase"].as_str(), class_of(&claim)), (Some("Pending"), None));
        }
    }

    fn is_rescued(&self) {
        let cluster = Cluster::builder(Kubernetes::V1_24).controllers().start();
        let _gate = cluster.gate().through_service().start();
        self.install_before_the_default(&cluster, || {
            assert_contains(&cluster.wait_for_event(self.claims[0], "Held"), &[NO_DEFAULT]);
        });
        for name in self.claims {
            assert_eq!(class_of(&cluster.wait_until_bound(self.name, name)), Some("standard"));
        }
    }

    fn install_before_the_default(&self, cluster: &Cluster, wait_for_claims: impl FnOnce()) {
        thread::scope(|scope| {
            let start = Instant::now();
            let helm = scope
                .spawn(|| cluster.helm(&["install", self.name, self.chart, "-n", self.name, "--create-namespace"]));
            wait_for_claims();
            thread::sleep(HEAD_START.saturating_sub(start.elapsed()));
            cluster.api().create(&objects::default_class("standard")).succeeds();
            helm.join().unwrap().succeeds_with(&["STATUS: deployed"]);
        });
    }
}
