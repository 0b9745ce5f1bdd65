//! The flags that say how `check` and the pre-commit hook build their input.

use super::values::{name, namespace};
use crate::check::{Checkout, HelmArguments, Mode, Options, Repository};
use crate::prelude::*;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("built").args(["flux", "argocd", "kustomize"]))]
pub struct BuildArgs {
    /// Namespace for objects that have none [default: the context's namespace with --cluster, "default" with --stored]
    #[arg(short, long, value_name = "NS", value_parser = namespace, conflicts_with_all = ["flux", "argocd"])]
    namespace: Option<String>,

    /// Assume that the input is the whole cluster, and report objects that it refers to but does not contain
    #[arg(long)]
    pub whole_cluster: bool,

    /// Check what kustomize builds from this folder. May be repeated. Needs kustomize or kubectl on PATH
    #[arg(short, long, value_name = "DIR")]
    kustomize: Vec<PathBuf>,

    /// A Helm chart, as a folder or a .tgz. With -f, --set or no input path, render the chart and check the result.
    /// Otherwise use the chart to check the HelmReleases in the input; the flag may then be repeated. Needs helm on
    /// PATH
    #[arg(long, value_name = "PATH")]
    chart: Vec<PathBuf>,

    /// A values file for the chart, like helm's --values. May be repeated
    #[arg(short = 'f', long, value_name = "FILE", value_delimiter = ',', conflicts_with_all = ["flux", "kustomize"])]
    values: Vec<PathBuf>,

    /// Set values for the chart, like helm's --set. May be repeated
    #[arg(long, value_name = "KEY=VALUE", conflicts_with_all = ["flux", "kustomize"])]
    set: Vec<String>,

    /// Set string values for the chart, like helm's --set-string. May be repeated
    #[arg(long, value_name = "KEY=VALUE", conflicts_with_all = ["flux", "kustomize"])]
    set_string: Vec<String>,

    /// The release name to render the chart with [default: release-name]
    #[arg(long, value_name = "NAME", value_parser = name, conflicts_with_all = ["flux", "kustomize"])]
    release_name: Option<String>,

    /// Treat each path as the entry folder of a Flux cluster, and check what Flux would build. Needs kustomize or
    /// kubectl on PATH
    #[arg(long)]
    flux: bool,

    /// Follow the Argo CD Applications and ApplicationSets in each path, and check what they deploy
    #[arg(long, conflicts_with = "chart")]
    argocd: bool,

    /// The Argo CD destination cluster, by name or server. ApplicationSet generators yield this cluster, and --cluster
    /// or --stored describes it [default: in-cluster]
    #[arg(long, value_name = "NAME", requires = "argocd")]
    destination: Option<String>,

    /// The root of the repository [default: the nearest parent folder that has .git]
    #[arg(long, value_name = "DIR", requires = "built")]
    root: Option<PathBuf>,

    /// A local checkout of another source: NAMESPACE/NAME=DIR with --flux, URL=DIR with --argocd. May be repeated
    #[arg(long, value_name = "SOURCE=DIR", requires = "built", conflicts_with = "kustomize")]
    source: Vec<Checkout>,

    /// Download the charts and chart dependencies that the input names with helm, and check what they render
    #[arg(long)]
    pull: bool,

    /// With --flux or --argocd, do not read or write the cache of kustomize's output
    #[arg(long)]
    no_cache: bool,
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
        let caches_builds = (self.flux || self.argocd) && !self.no_cache;
        Ok(Options {
            paths,
            namespace: self.namespace,
            whole_cluster: self.whole_cluster,
            mode,
            repository: Repository { root: self.root, sources: self.source, caches_builds },
            charts: self.chart,
            helm,
            pull: self.pull,
            ..Options::default()
        })
    }
}
