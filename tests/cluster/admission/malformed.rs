//! Requests that no API server would send.

use serde_json::json;

use rig::objects::{self, With};
use rig::{Cluster, Kubernetes, assert_contains};

#[test]
fn other_bodies_are_refused_and_unreadable_objects_are_admitted() {
    let cluster = Cluster::start(Kubernetes::V1_34);
    let gate = cluster.gate().start();
    let client = gate.client();
    let claim = objects::claim("default", "data");
    let review = objects::claim_review(&claim).to_string();

    for path in ["/mutate", "/validate"] {
        let post = |body: &str| client.post_json(&gate.url(path), body);
        for body in ["", "hello", "[]", "{}", &claim.to_string(), &review[..review.len() / 2]] {
            post(body).fails_with(400, &["AdmissionReview"]);
        }

        let unreadable = claim.clone().with(json!({"spec": {"accessModes": 7, "storageClassName": []}}));
        let answer = post(&objects::claim_review(&unreadable).to_string()).succeeds();
        assert_eq!(
            (&answer["apiVersion"], &answer["kind"]),
            (&json!("admission.k8s.io/v1"), &json!("AdmissionReview"))
        );
        let response = &answer["response"];
        assert_eq!((&response["uid"], &response["allowed"]), (&json!("review-1"), &json!(true)));
        assert_contains(response["warnings"][0].as_str().expect("a warning"), &["PersistentVolumeClaim"]);
    }

    let denied = client.post_json(&gate.url("/validate"), &review).succeeds();
    assert_eq!(denied["response"]["status"]["code"], 403, "the same review, readable, is judged");
}
