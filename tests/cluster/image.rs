//! The image's binary, started as a kubelet would start the chart's Pod. `tests/image.sh` runs this.

use std::env;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use serde_json::json;

use rig::{Cluster, Http, Kubernetes, NAME, Port, Process, eventually, objects};

/// `$1` is the root, `$2` the user, and the rest the command.
const ENTER: &str = r#"root=$1 user=$2; shift 2
mount --bind -o ro "$root" "$root" && exec chroot --userspec="$user" --groups= "$root" "$@""#;

#[test]
#[ignore = "needs root and an unpacked image: run `make test-image`"]
fn serves_with_the_deployments_arguments_and_credentials_as_any_user_on_a_read_only_root() {
    let variable = |name| env::var(name).unwrap_or_else(|_| panic!("{name} is not set"));
    let root = variable("STORAGE_GATE_IMAGE_ROOT");
    let cluster = Cluster::start(Kubernetes::V1_34);
    let (api, health) = (cluster.api(), Port::reserve());
    let values = json!({
        "listenAddress": "127.0.0.1",
        "ports": {"health": health.number()},
        "failurePolicy": "Fail",
        "config": {"rules": {"class-not-found": "deny"}},
    });
    let _installed = cluster.gate().through_service().values(values).install();

    let deployment = api.get(&format!("/apis/apps/v1/namespaces/{NAME}/deployments/{NAME}")).succeeds();
    let pod = &deployment["spec"]["template"]["spec"];
    let container = &pod["containers"][0];
    let args: Vec<String> = serde_json::from_value(container["args"].clone()).unwrap();
    // The chart names no user, so any must work. This one is like those that OpenShift assigns.
    let (user, group) = (1_000_650_000, 0);

    let account = "/var/run/secrets/kubernetes.io/serviceaccount";
    project(&root, account, "token", &api.token(NAME, pod["serviceAccountName"].as_str().unwrap()));
    project(&root, account, "ca.crt", cluster.ca());
    project(&root, account, "namespace", NAME);
    let config = api.get(&format!("/api/v1/namespaces/{NAME}/configmaps/{NAME}")).succeeds();
    for (file, content) in config["data"].as_object().unwrap() {
        project(&root, container["volumeMounts"][0]["mountPath"].as_str().unwrap(), file, content.as_str().unwrap());
    }

    let mut server = Process::spawn(
        cluster
            .scratch()
            .command("unshare")
            .args(["--mount", "sh", "-c", ENTER, "sh", &root, &format!("{user}:{group}")])
            .arg(variable("STORAGE_GATE_IMAGE_ENTRYPOINT"))
            .args(args)
            .env("HOME", "/")
            .env("KUBERNETES_SERVICE_HOST", "127.0.0.1")
            .env("KUBERNETES_SERVICE_PORT", cluster.port().number().to_string()),
        &cluster.scratch().root().join("image.log"),
    );
    for probe in ["livenessProbe", "readinessProbe"] {
        let url = format!("http://{health}{}", container[probe]["httpGet"]["path"].as_str().unwrap());
        eventually(&format!("the {probe} passes"), || {
            server.assert_running();
            Http::plain().get(&url).success()
        });
    }

    let about_server = |file| fs::read_to_string(format!("/proc/{}/{file}", server.id())).unwrap();
    assert!(about_server("status").contains(&format!("Uid:\t{user}\t{user}")));
    assert!(about_server("mountinfo").contains(" / ro,"), "{}", about_server("mountinfo"));

    // Only the mounted configuration makes this a denial.
    let claim = objects::claim_of_class("default", "data", "missing");
    eventually("the API server calls the gate", || api.dry_run().create(&claim).status == 403);
    cluster.apply(claim).fails_with(&["[class-not-found]"]);
    cluster.wait_for_event("data", "Denied");

    server.signal("TERM");
    assert!(server.wait_for_exit().success(), "{}", server.log_tail());
}

/// Puts a file into the root with the modes that a kubelet gives it.
fn project(root: &str, folder: &str, name: &str, content: &str) {
    let folder = format!("{root}{folder}");
    fs::create_dir_all(&folder).unwrap();
    for above in Path::new(&folder).ancestors().take_while(|path| path.starts_with(root)) {
        fs::set_permissions(above, Permissions::from_mode(0o755)).unwrap();
    }
    let file = Path::new(&folder).join(name);
    fs::write(&file, content).unwrap();
    fs::set_permissions(file, Permissions::from_mode(0o644)).unwrap();
}
