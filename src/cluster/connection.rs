//! The flags that choose a cluster.

use std::path::PathBuf;

use anyhow::Context;

use super::client::{kubeconfig, transport};
use super::reader::Reader;
use crate::model::program::{self, ClusterFlags};

/// Which cluster to reach, and as whom.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Connection {
    /// Path to a kubeconfig [default: $KUBECONFIG, ~/.kube/config, or the pod's own credentials]
    #[arg(long, value_name = "FILE")]
    pub kubeconfig: Option<PathBuf>,

    /// The kubeconfig context to use
    #[arg(long, value_name = "NAME")]
    pub context: Option<String>,
}

impl Connection {
    /// Makes every command that we print repeat these flags.
    pub fn repeat_in_commands(&self) {
        let kubeconfig = self.kubeconfig.as_ref().map(|file| file.to_string_lossy().into_owned());
        program::set_cluster_flags(ClusterFlags { kubeconfig, context: self.context.clone() });
    }

    /// Each call reads the kubeconfig again, and gives a reader with connections of its own.
    pub async fn connect(&self) -> anyhow::Result<Reader> {
        let Self { kubeconfig, context } = self.clone();
        // A credential plugin may wait for its user to log in.
        let reader = tokio::task::spawn_blocking(move || {
            let endpoint = kubeconfig::load(kubeconfig, context).context("no cluster to reach")?;
            let server = endpoint.server();
            let client = transport::client(endpoint).context("cannot use the cluster's credentials")?;
            Ok(Reader { server, ..Reader::new(client) })
        });
        reader.await?
    }
}
