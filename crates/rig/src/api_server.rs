//! A kube-apiserver with its etcd, which can be emptied for another test.

use serde_json::Value;

use super::etcd::{Etcd, Revisions};
use super::{Api, Kubernetes, Port, Process, Scratch, Slot, eventually, http, objects, tools};

/// The API server keeps changing these by itself.
const SELF_MANAGED: [&str; 6] = [
    "/registry/leases/",
    "/registry/flowschemas/",
    "/registry/prioritylevelconfigurations/",
    "/registry/ranges/",
    "/registry/servicecidrs/",
    "/registry/apiregistration.k8s.io/",
];
/// Deleting more would take longer than a start.
const MAX_OBJECTS_TO_DELETE: usize = 500;

pub struct ApiServer {
    // Dropped in this order: the processes, then what they use.
    process: Option<Process>,
    etcd: Etcd,
    pub kubernetes: Kubernetes,
    pub extra_flags: Vec<String>,
    pub port: Port,
    pub admin_token: String,
    pub controller_token: String,
    pub scheduler_token: String,
    /// Its self-signed certificate, as PEM.
    pub ca: String,
    pub api: Api,
    first_objects: Revisions,
    first_groups: Value,
    scratch: Scratch,
}

impl ApiServer {
    pub fn new(kubernetes: Kubernetes, extra_flags: &[String]) -> Self {
        let (scratch, port) = (Scratch::default(), Port::reserve());
        let pair = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        let ca = pair.cert.pem();
        scratch.write("api.crt", &ca);
        scratch.write("api.key", pair.signing_key.serialize_pem());
        let (admin_token, controller_token, scheduler_token) = (random_token(), random_token(), random_token());
        scratch.write(
            "tokens.csv",
            format!(
                "{admin_token},admin,admin,system:masters\n\
                 {controller_token},system:kube-controller-manager,controllers,system:authenticated\n\
                 {scheduler_token},system:kube-scheduler,scheduler,system:authenticated\n"
            ),
        );
        let mut server = Self {
            process: None,
            etcd: Etcd::spawn(&scratch),
            kubernetes,
            extra_flags: extra_flags.to_vec(),
            api: Api::new(&format!("https://{port}"), &ca, &admin_token),
            port,
            admin_token,
            controller_token,
            scheduler_token,
            ca,
            first_objects: Revisions::new(),
            first_groups: Value::Null,
            scratch,
        };
        server.start();
        server.first_objects = server.etcd.revisions();
        server.first_groups = server.api.get("/apis").succeeds();
        server
    }

    pub fn start(&mut self) {
        assert!(self.process.is_none(), "the API server is already running");
        let [certificate, key, tokens] = ["api.crt", "api.key", "tokens.csv"].map(|file| self.scratch.path(file));
        let mut command = self.scratch.command(tools::server("kube-apiserver", self.kubernetes));
        if Slot::are_all_ours() {
            command.env_remove("GOMAXPROCS");
        }
        let mut process = Process::spawn(
            command
                .args([
                    "--bind-address=127.0.0.1",
                    "--advertise-address=127.0.0.1",
                    "--endpoint-reconciler-type=none",
                    "--authorization-mode=RBAC",
                    "--allow-privileged",
                    "--service-cluster-ip-range=10.96.0.0/16",
                    "--service-account-issuer=https://127.0.0.1",
                    &format!("--etcd-servers={}", self.etcd.url()),
                    &format!("--secure-port={}", self.port.number()),
                    &format!("--tls-cert-file={certificate}"),
                    &format!("--tls-private-key-file={key}"),
                    &format!("--token-auth-file={tokens}"),
                    &format!("--service-account-key-file={certificate}"),
                    &format!("--service-account-signing-key-file={key}"),
                ])
                .args(&self.extra_flags),
            &self.scratch.root().join("kube-apiserver.log"),
        );
        let paths = [
            "/readyz",
            "/api/v1/namespaces/default/services/kubernetes",
            "/api/v1/namespaces/kube-public",
            "/api/v1/namespaces/kube-node-lease",
        ];
        eventually("the API server is ready", || {
            self.etcd.process.assert_running();
            process.assert_running();
            paths.iter().all(|path| self.api.get(path).success())
        });
        self.process = Some(process);
    }

    pub fn stop(&mut self) {
        self.process = None;
    }

    /// `None` while it is stopped.
    pub fn process(&self) -> Option<&Process> {
        self.process.as_ref()
    }

    /// Whether deleting a few objects would leave it as it was at its start.
    pub fn can_be_emptied(&self) -> bool {
        let now = self.etcd.revisions();
        let is_intact = |(key, revision): (&String, &String)| {
            let is_self_managed = SELF_MANAGED.iter().any(|prefix| key.starts_with(prefix));
            now.get(key).is_some_and(|latest| latest == revision || is_self_managed)
        };
        now.len() <= self.first_objects.len() + MAX_OBJECTS_TO_DELETE && self.first_objects.iter().all(is_intact)
    }

    /// Deletes all that was created since its start. In etcd, no finalizer or webhook can block a deletion.
    pub fn empty(&self) {
        let api = self.api.dry_run();
        let admits = |object: &Value| {
            let reply = api.create(object);
            reply.success() && reply.json()["spec"]["storageClassName"].is_null()
        };
        eventually("the API server has forgotten the last test's CRDs, webhooks and default class", || {
            self.etcd.delete_all_but(&self.first_objects);
            self.api.get("/apis").json() == self.first_groups
                && admits(&objects::claim("default", "probe"))
                && admits(&objects::default_class("probe"))
        });
    }
}

fn random_token() -> String {
    let mut bytes = [0; 16];
    http::crypto().secure_random.fill(&mut bytes).unwrap();
    format!("{:032x}", u128::from_le_bytes(bytes))
}
