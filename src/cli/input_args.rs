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

    /// Leave out the files and folders that match, such as 'archive' or '**/tests'. May be repeated
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<Exclude>,

    /// Lay the input over the live cluster, which is only read
    #[arg(long, conflicts_with = "whole_cluster")]
    pub cluster: bool,

    /// Lay the input over these objects, which are taken to be the whole cluster: manifests, or a dump by kubectl
    #[arg(long, value_name = "FILE|DIR")]
    pub stored: Vec<PathBuf>,

    #[command(flatten)]
    pub build: BuildArgs,

    /// The Kubernetes version to judge by [default: the cluster's with --cluster, else 1.34]
    #[arg(long, value_name = "VERSION")]
    kube_version: Option<Version>,

    /// The configuration file: rule actions and drivers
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
            anyhow::ensure!(!self.cluster, "--stored and --cluster each give the stored objects: use one of them");
            anyhow::ensure!(
                !self.build.whole_cluster,
                "--stored and the input are the whole cluster already: leave out --whole-cluster"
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
