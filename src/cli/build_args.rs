//! The flags that say how `check` and the pre-commit hook build their input.

use super::values::{name, namespace};
use crate::check::{Checkout, HelmArguments, Mode, Options, Repository};
use crate::prelude::*;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("built").args(["flux", "argocd", "kustomize"]))]
pub struct BuildArgs {
    /// The namespace of the objects that name none [default: the context's with --cluster, default with --stored]
    #[arg(short, long, value_name = "NS", value_parser = namespace, conflicts_with_all = ["flux", "argocd"])]
    namespace: Option<String>,

    /// Take the input to be everything, so that what it lacks is reported
    #[arg(long)]
    pub whole_cluster: bool,

    /// Check what kustomize builds from this folder. May be repeated. Needs kustomize or kubectl on PATH
    #[arg(short, long, value_name = "DIR")]
    kustomize: Vec<PathBuf>,

    /// A chart, as a folder or a .tgz. With -f, --set or no path, check what it renders. Otherwise check the input's
    /// HelmReleases against it; it may then be repeated. Needs helm on PATH
    #[arg(long, value_name = "PATH")]
    chart: Vec<PathBuf>,

    /// A values file for the chart, as for helm. May be repeated
    #[arg(short = 'f', long, value_name = "FILE", value_delimiter = ',', conflicts_with_all = ["flux", "kustomize"])]
    values: Vec<PathBuf>,

    /// Values for the chart, as for helm. May be repeated
    #[arg(long, value_name = "KEY=VALUE", conflicts_with_all = ["flux", "kustomize"])]
    set: Vec<String>,

    /// The same, always as strings
    #[arg(long, value_name = "KEY=VALUE", conflicts_with_all = ["flux", "kustomize"])]
    set_string: Vec<String>,

    /// The name of the chart's release [default: release-name]
    #[arg(long, value_name = "NAME", value_parser = name, conflicts_with_all = ["flux", "kustomize"])]
    release_name: Option<String>,

    /// Take each path for the entry folder of a Flux cluster, and check what Flux would build. Needs kustomize or kubectl on PATH
    #[arg(long)]
    flux: bool,

    /// Follow the Argo CD Applications and ApplicationSets in each path, and check what they deploy
    #[arg(long, conflicts_with = "chart")]
    argocd: bool,

    /// The Argo CD cluster, by name or server, that generators give and that --cluster or --stored stands for [default: in-cluster]
    #[arg(long, value_name = "NAME", requires = "argocd")]
    destination: Option<String>,

    /// The root of the repository [default: the nearest folder above that has .git]
    #[arg(long, value_name = "DIR", requires = "built")]
    root: Option<PathBuf>,

    /// A local checkout of another source: NAMESPACE/NAME=DIR with --flux, URL=DIR with --argocd. May be repeated
    #[arg(long, value_name = "SOURCE=DIR", requires = "built", conflicts_with = "kustomize")]
    source: Vec<Checkout>,

    /// Let helm fetch the charts and dependencies that the input names, and check what they render
    #[arg(long)]
    pull: bool,
}

impl BuildArgs {
    /// Whether there is something to check without a path, or a path must be given.
    pub fn names_input(&self) -> bool {
        self.flux || self.argocd || self.is_self_contained()
    }

    /// Whether the flags name what to build.
    pub fn is_self_contained(&self) -> bool {
        !(self.flux || (self.kustomize.is_empty() && self.chart.is_empty()))
    }

    pub fn options(self, paths: Vec<PathBuf>) -> anyhow::Result<Options> {
        let helm = HelmArguments {
            files: self.values,
            set: self.set,
            set_string: self.set_string,
            release: self.release_name,
            deployed: None,
        };
        ensure!(
            helm.is_empty() || self.argocd || !self.chart.is_empty(),
            "-f, --set and --release-name need --chart or --argocd"
        );
        ensure!(!(paths.is_empty() && (self.flux || self.argocd)), "--flux and --argocd need a folder to start from");
        let mode = match () {
            () if self.flux => Mode::Flux,
            () if self.argocd => Mode::ArgoCd(self.destination),
            () if !self.kustomize.is_empty() => Mode::Overlays(self.kustomize),
            () if !self.chart.is_empty() && (paths.is_empty() || !helm.is_empty()) => Mode::Chart,
            () => Mode::Plain,
        };
        Ok(Options {
            paths,
            namespace: self.namespace,
            whole_cluster: self.whole_cluster,
            mode,
            repository: Repository { root: self.root, sources: self.source },
            charts: self.chart,
            helm,
            pull: self.pull,
            ..Options::default()
        })
    }
}
