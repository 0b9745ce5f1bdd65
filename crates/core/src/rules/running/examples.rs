//! The parts that this family's examples share.

/// A pod template with one container. The example adds the container's other fields.
pub const CONTAINER: &str = "  template:
    metadata: {labels: {app: db}}
    spec:
      containers:
      - name: db
";

pub const POSTGRES: &str = "        image: postgres:17\n";

/// Opens a list of mounts.
pub const MOUNTS: &str = "        volumeMounts:\n";

pub const MOUNTS_POSTGRES_DATA: &str = "        - {name: data, mountPath: /var/lib/postgresql/data, subPath: data}\n";
