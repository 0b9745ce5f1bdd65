use super::*;
use crate::doctor::facts::AppError;

const NOT_WRITABLE: [&str; 1] = ["volume-not-writable Deployment"];
const DENIED: &str = "sh: can't create /data/x: Permission denied";

fn with_log(recording: &str, log: &str) -> Run {
    Run::of(&recorded(recording)).with_log(log)
}

#[test]
fn the_log_confirms_what_the_pod_suggests() {
    with_log("nonroot-no-fsgroup", DENIED)
        .gives(&NOT_WRITABLE, &["Set fsGroup: 1001", "\"Permission denied\" at \"/data/x\""]);
    with_log("nonroot-nfs-fsgroup", DENIED).gives(&NOT_WRITABLE, &["On the NFS server"]);
    with_log("nonroot-csi-no-fstype", DENIED).gives(&["volume-not-writable PersistentVolume"], &["no csi.fsType"]);
    let written = with_log("readonly-claim-written", "sh: can't create /data/x: Read-only file system");
    written.gives(&["volume-read-only Deployment"], &["Remove readOnly from the volume \"data\""]);
    let initdb = "initdb: error: directory \"/data\" exists but is not empty";
    with_log("lost-and-found", initdb).gives(&["lost-and-found Deployment"], &["add subPath", "move the files"]);
    let stale = with_log("nonroot-nfs-fsgroup", "ls: /data/a: Stale file handle");
    stale.gives(&["volume-io-error Deployment"], &["restart the pod"]);
    let cookie = with_log("nonroot-no-fsgroup", "Cookie file /data/.erlang.cookie must be accessible by owner only");
    cookie.gives(&NOT_WRITABLE, &["OnRootMismatch"]);
    let chown = with_log("nonroot-no-fsgroup", "chown: /data: Operation not permitted");
    chown.gives(&NOT_WRITABLE, &["An fsGroup changes only the group", "init container"]);
}

#[test]
fn the_real_logs_of_postgresql_show_only_their_error_and_path() {
    for (file, rule, error) in [
        ("postgres-lost-and-found.log", "lost-and-found Deployment", "\"lost+found\" at \"/var/lib/postgresql/data\""),
        (
            "postgres-permission-denied.log",
            NOT_WRITABLE[0],
            "\"Permission denied\" at \"/var/lib/postgresql/data/pgdata\"",
        ),
    ] {
        let cluster = recorded("nonroot-no-fsgroup").replacing("\"/data\"", "\"/var/lib/postgresql/data\"");
        let text = Run::of(&cluster).with_log(&from_kubelet(file)).gives(&[rule], &[error]);
        assert!(!text.contains("subPath"), "it would belong to root: {text}");
        assert!(!text.contains("private-marker") && !text.contains("initdb"), "{text}");
    }
}

#[test]
fn a_crash_for_another_reason_is_not_ours() {
    for log in [
        "FATAL: password authentication failed for user \"shop\"",
        "ERROR: permission denied for table orders",
        "listen tcp :80: bind: permission denied",
        "open /etc/app/key: permission denied",
        "GET https://example.com/data/x: Permission denied by https://example.com/data",
        "WARN cannot write /data/cache: Permission denied\npanic: no such host",
        "Error: ENOSPC: System limit for number of file watchers reached, watch '/data/a'",
        "could not resize shared memory segment \"/PostgreSQL.1\": No space left on device",
        "chown: /data/a: Operation not permitted\nstarting\nlistening\nFATAL: no such host",
        "[ERROR] Invalid (old?) table or database name 'lost+found'\n[ERROR] Aborting",
        "",
    ] {
        with_log("nonroot-no-fsgroup", log).gives(&NONE, &["Nothing is stuck."]);
    }
}

#[test]
fn an_error_without_a_path_is_about_a_known_data_folder_or_the_only_volume() {
    let full =
        with_log("lost-and-found", "PANIC: could not write to file \"pg_wal/xlogtemp.31\": No space left on device");
    assert!(!full.gives(&["volume-full PersistentVolumeClaim"], &["keeps crashing"]).contains("pg_wal"));
    let redis = "Can't open the append-only file: Permission denied";
    with_log("nonroot-no-fsgroup", redis).gives(&NONE, &[]);
    let known = recorded("nonroot-no-fsgroup").replacing("localhost/shell:1", "redis:7");
    for other in [
        "Server can't set maximum open files to 10032 because of OS error: Operation not permitted.",
        "Error writing to client: Transport endpoint is not connected",
    ] {
        assert!(Run::of(&known).with_log(other).diagnosis().problems.is_empty(), "{other}");
    }
    Run::of(&known).with_log(redis).gives(&NOT_WRITABLE, &["Set fsGroup"]);
}

#[test]
fn without_a_log_only_a_quick_crash_on_a_new_volume_is_suspect() {
    let cluster = recorded("nonroot-no-fsgroup");
    Run::of(&cluster).gives(&["crash-on-new-volume Deployment"], &["probably", "kubectl logs app-"]);
    let old = json!({"metadata": {"creationTimestamp": "2026-12-01T00:00:00Z"}});
    Run::of(&cluster.clone().set(CLAIM, "data", old)).gives(&NONE, &[]);
    Run::of(&cluster.replacing("\"reason\":\"Error\"", "\"reason\":\"OOMKilled\"")).gives(&NONE, &[]);
    let host = "\"hostPath\":{\"path\":\"/srv/app\"}";
    let inline = recorded("nonroot-no-fsgroup").replacing("\"persistentVolumeClaim\":{\"claimName\":\"data\"}", host);
    assert!(text_of(&Run::of(&inline).diagnosis()).contains("does not apply fsGroup to a hostPath volume"));
    let read_only =
        recorded("lost-and-found").replacing("\"mountPath\":\"/data\"", "\"mountPath\":\"/data\",\"readOnly\":true");
    Run::of(&read_only).gives(&["crash-on-new-volume Deployment"], &["Remove readOnly from the mount"]);
    // The audit asks for no log.
    Run::of(&recorded("lost-and-found")).with_logs(|_, _| Log::NotAsked).gives(&NONE, &[]);
}

#[test]
fn a_container_that_has_outlasted_its_crashes_is_well() {
    let denied = recorded("volume-full").replacing("No space left on device", "Permission denied");
    Run::of(&denied).at("2027-01-02T12:38:30Z").gives(&NOT_WRITABLE, &[]);
    Run::of(&denied).at("2027-01-02T12:40:30Z").gives(&NONE, &["Nothing is stuck."]);
}

#[test]
fn a_restart_does_not_empty_a_full_volume() {
    let at = |time| Run::of(&recorded("volume-full")).at(time);
    at("2027-01-02T12:48:00Z").gives(&["volume-full PersistentVolumeClaim"], &["Delete files"]);
    let words = ["was full, and may still be", "restarted at 2027-01-02", "Delete files"];
    at("2027-01-02T12:49:00Z").gives(&["(volume-nearly-full PersistentVolumeClaim)"], &words);
    at("2027-01-03T12:49:00Z").gives(&NONE, &["Nothing is stuck."]);
    // The kubelet's figures decide.
    for time in ["2027-01-02T12:48:00Z", "2027-01-02T12:49:00Z"] {
        let (mut run, claim) = (at(time), json!({"namespace": "volume-full", "name": "data"}));
        let volume = json!({"pvcRef": claim, "usedBytes": 1 << 20, "availableBytes": 20 << 20});
        run.facts.usage.add(serde_json::from_value(json!({"pods": [{"volume": [volume]}]})).unwrap());
        run.gives(&NONE, &["Nothing is stuck."]);
    }
}

#[test]
fn a_termination_message_is_reduced_like_a_log() {
    let text =
        Run::of(&recorded("volume-full")).at("2027-01-02T12:38:30Z").gives(&["volume-full PersistentVolumeClaim"], &[]);
    assert!(!text.contains("records") && !text.contains("dd:"), "{text}");
}

proptest::proptest! {
    #[test]
    fn nothing_of_a_log_is_kept_but_a_path_on_the_volume(
        log in r#"(/data|/x|Permission denied|lost\+found|ENOSPC| CANARY|=CANARY|\?CANARY|:CANARY|[ '"\n\x1bé.]){0,25}"#
    ) {
        let path = AppError::find(&log, |path| path.starts_with("/data")).and_then(|error| error.path).unwrap_or("/data".into());
        assert!(path.starts_with("/data") && !path.contains("CANARY") && !path.contains(char::is_control), "{path:?}");
    }
}
