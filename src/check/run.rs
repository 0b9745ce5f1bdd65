//! The stages of the pipeline, for one version of the input.

use super::build::external::Runs;
use super::build::helm::named::Named;
use super::build::helm::{Charts, Helm};
use super::build::kustomize::Kustomize;
use super::build::repository::Clusters;
use super::build::{Build, argocd, flux, overlay, plain};
use super::fix::Plan;
use super::judge::{Before, Judge, stored_cluster, stored_files};
use super::objects::{Objects, Releases};
use super::options::{Mode, Options};
use super::report;
use super::target::Target;
use crate::output::Report;
use crate::prelude::*;

pub struct Run<'a> {
    pub options: &'a Options,
    config: &'a Config,
    target: &'a Target,
    charts: Charts,
    runs: Runs,
}

impl<'a> Run<'a> {
    pub fn new(options: &'a Options, config: &'a Config, target: &'a Target, runs: Runs) -> Self {
        Self { options, config, target, charts: Charts::new(&options.source, options.pull), runs }
    }

    pub fn clusters(&self) -> anyhow::Result<Clusters> {
        let options = self.options;
        match &options.mode {
            Mode::Plain => Ok(Clusters { builds: vec![self.plain()], ..Clusters::default() }),
            Mode::Chart => self.chart(),
            Mode::Overlays(folders) => {
                let kustomize =
                    self.kustomize().context("-k builds with kustomize or kubectl, and neither is on PATH")?;
                Ok(self.overlays(&kustomize, folders))
            }
            Mode::Flux => flux::build(
                &options.repository,
                &options.source,
                &options.paths,
                &search_path(),
                &self.config.catalogue,
            ),
            Mode::ArgoCd(destination) => argocd::ArgoCd {
                repository: &options.repository,
                helm: &self.helm(),
                kustomize: self.kustomize().as_ref(),
                destinations: &argocd::Destinations::new(self.target.argocd_secrets.clone(), destination.clone()),
                arguments: &options.helm,
                exclude: &options.exclude,
            }
            .build(&options.paths),
        }
    }

    pub fn kustomize(&self) -> Option<Kustomize> {
        let found = Kustomize::find(&self.options.source, &search_path(), self.options.repository.caches_builds);
        found.map(|kustomize| kustomize.sharing(&self.runs))
    }

    fn helm(&self) -> Helm<'_> {
        let Target { version, served, .. } = self.target;
        Helm {
            source: &self.options.source,
            charts: &self.charts,
            runs: &self.runs,
            version: *version,
            served: served.as_ref(),
        }
    }

    pub fn plain(&self) -> Build {
        let Options { source, paths, exclude, .. } = self.options;
        if paths.is_empty() { Build::default() } else { plain::build(source, paths, exclude) }
    }

    fn chart(&self) -> anyhow::Result<Clusters> {
        let ([chart], mut build) = (&self.options.charts[..], self.plain()) else {
            bail!("-f, --set and --release-name are for one chart: give --chart once")
        };
        let namespace = self.target.namespace.as_deref().unwrap_or_default();
        let named = Named::render(&self.helm(), chart, &self.options.helm, namespace);
        named.with_context(|| format!("chart {}", chart.display()))?.add_to(&mut build.objects);
        let written = build.objects.files.iter().filter(|file| file.is_written() && !file.name.starts_with("<--"));
        Ok(Clusters {
            files: written.map(|file| PathBuf::from(&file.name)).collect(),
            builds: vec![build],
            ..Clusters::default()
        })
    }

    fn overlays(&self, kustomize: &Kustomize, folders: &[PathBuf]) -> Clusters {
        let mut all = Clusters::default();
        for folder in folders {
            match overlay::build(&self.helm(), kustomize, folder, self.options.repository.root.as_deref(), self.plain())
            {
                Ok((build, files)) => {
                    all.files.extend(
                        files.into_iter().chain(build.objects.files.iter().filter_map(|it| it.editable.clone())),
                    );
                    all.builds.push(build);
                }
                Err(error) => all.fail(folder, &error),
            }
        }
        all
    }

    pub fn check_alone(&self, build: Build) -> anyhow::Result<(Report, Plan)> {
        let mut releases = Releases::default();
        let (mut report, plan) = self.check(build, &mut releases)?;
        report.notes.extend(releases.notes());
        Ok((report, plan))
    }

    pub fn check(&self, build: Build, releases: &mut Releases) -> anyhow::Result<(Report, Plan)> {
        let mut build = self.render(build, releases)?;
        let before = self.before(&mut build.objects, build.is_elsewhere)?;
        Ok(self.judge(build, &before))
    }

    /// Adds what the charts of the build's releases render.
    pub fn render(&self, build: Build, releases: &mut Releases) -> anyhow::Result<Build> {
        self.render_given(build, true, releases)
    }

    /// The same, with or without the charts that the command line names.
    pub fn render_given(&self, mut build: Build, uses_given: bool, releases: &mut Releases) -> anyhow::Result<Build> {
        let (options, helm) = (self.options, self.helm());
        if let Some(namespace) = &self.target.namespace {
            build.objects.place_in(namespace, 0);
            build.objects.survey.namespaces.insert(namespace.clone());
        }
        let given = if options.mode == Mode::Chart || !uses_given { &[][..] } else { &options.charts };
        let helm = Helm { served: helm.served.filter(|_| !build.is_elsewhere), ..helm };
        build.objects = helm.render(build.objects, given, build.root.as_deref(), &options.repository.sources)?;
        releases.append(std::mem::take(&mut build.objects.coverage.releases));
        build.evidence.iter_mut().for_each(|evidence| evidence.count_classes(&build.objects));
        Ok(build)
    }

    pub fn judge(&self, build: Build, before: &Before) -> (Report, Plan) {
        let Build { objects, findings, notes, evidence, tracer, .. } = build;
        let (version, now) = (self.target.version, crate::clock::now());
        let judge = Judge { config: self.config, version, now, evidence: evidence.as_ref() };
        report::of(judge.judge(before, objects, findings), before, tracer.as_deref(), notes, &self.options.source)
    }

    pub fn before(&self, after: &mut Objects, is_elsewhere: bool) -> anyhow::Result<Before> {
        let (options, namespace) = (self.options, self.target.namespace.as_deref().filter(|_| !is_elsewhere));
        let (stored, unread) = match (&self.target.live, namespace) {
            (Some(live), Some(namespace)) => {
                live.read(async |reader| stored_cluster::read(reader, namespace, after).await)?
            }
            (None, Some(namespace)) if !options.stored.is_empty() => {
                let files = plain::objects(&options.source, &options.stored);
                // Never edit a file that `--stored` names.
                let paths: HashSet<_> = files.files.iter().map(|file| &file.editable).collect();
                after
                    .files
                    .iter_mut()
                    .filter(|file| paths.contains(&file.editable))
                    .for_each(|file| file.editable = None);
                stored_files::read(files, namespace, after)
            }
            _ => return Ok(if options.whole_cluster { Before::Nothing } else { Before::Unknown }),
        };
        after.coverage.append_unread(unread);
        Ok(Before::Stored(stored.into()))
    }
}

fn search_path() -> std::ffi::OsString {
    std::env::var_os("PATH").unwrap_or_default()
}
