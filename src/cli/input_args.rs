//! The input of `check` and `plan`, and the cluster that it is for.

use std::io::IsTerminal;

use super::build_args::BuildArgs;
use crate::check::Options;
use crate::check::source::Exclude;
use crate::cluster::Connection;
use crate::model::Version;
use crate::prelude::*;

#[derive(clap::Args)]
pub struct InputArgs {
    /// YAML or JSON files, folders to search for them, or - for standard input
    #[arg(value_name = "FILE|DIR|-")]
    pub paths: Vec<PathBuf>,

    /// Skip the files and folders that match this pattern, such as 'archive' or '**/tests'. May be repeated
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<Exclude>,

    /// Check the input as if it were applied to the live cluster. Only reads the cluster
    #[arg(long, conflicts_with = "whole_cluster")]
    pub cluster: bool,

    /// Check the input as if it were applied to a cluster that has only these objects. Takes manifests or a kubectl
    /// dump
    #[arg(long, value_name = "FILE|DIR")]
    pub stored: Vec<PathBuf>,

    #[command(flatten)]
    pub build: BuildArgs,

    /// The Kubernetes version to check against [default: the cluster's version with --cluster, otherwise 1.34]
    #[arg(long, value_name = "VERSION")]
    kube_version: Option<Version>,

    /// Configuration file, which sets each rule's action and extra drivers
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,

    #[command(flatten)]
    connection: Connection,
}

impl InputArgs {
    pub fn options(mut self) -> anyhow::Result<(Options, Config)> {
        if self.paths.is_empty() && !self.build.names_input() {
            anyhow::ensure!(!std::io::stdin().is_terminal(), "name a file or a folder, or - for standard input");
            self.paths.push("-".into());
        }
        let names_cluster = self.connection.kubeconfig.is_some() || self.connection.context.is_some();
        anyhow::ensure!(self.cluster || !names_cluster, "--kubeconfig and --context take effect only with --cluster");
        let names_stdin = |paths: &[PathBuf]| paths.iter().any(|path| path.as_os_str() == "-");
        if !self.stored.is_empty() {
            anyhow::ensure!(
                !self.cluster,
                "--stored and --cluster both supply the cluster's objects: use only one of them"
            );
            anyhow::ensure!(
                !self.build.whole_cluster,
                "--stored and the input already count as the whole cluster: leave out --whole-cluster"
            );
            anyhow::ensure!(
                !(names_stdin(&self.stored) && names_stdin(&self.paths)),
                "--stored and the input cannot both be standard input"
            );
        }
        self.connection.repeat_in_commands();
        let config = super::load_config(self.config.as_deref())?;
        let options = Options {
            exclude: self.exclude,
            cluster: self.cluster.then_some(self.connection),
            stored: self.stored,
            version: self.kube_version,
            ..self.build.options(self.paths)?
        };
        Ok((options, config))
    }
}
