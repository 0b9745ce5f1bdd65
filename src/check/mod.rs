//! `storage-gate check`, as a pipeline: source, build, objects, judge, report. Each stage takes the value of the last.

mod build;
mod fix;
mod judge;
mod location;
mod objects;
mod options;
mod report;
pub mod source;
mod target;

pub use self::build::flux::build as build_flux;
pub use self::build::helm::named::Arguments as HelmArguments;
use self::build::helm::named::Named;
use self::build::helm::{Charts, Helm};
use self::build::kustomize::Kustomize;
use self::build::repository::Clusters;
pub use self::build::repository::{Checkout, Repository};
use self::build::{Build, argocd, flux, overlay, plain};
pub use self::fix::Fixed;
use self::fix::Plan;
use self::judge::{Before, Judge, stored_cluster, stored_files};
pub use self::objects::FileOrigin;
use self::objects::{Objects, Releases};
pub use self::options::{Mode, Options};
use self::source::{Entry, STDIN};
use self::target::Target;
use crate::output::Report;
use crate::prelude::*;

/// What the stages of one run share.
struct Run<'a> {
    options: &'a Options,
    config: &'a Config,
    target: Target,
    charts: Charts,
}

/// The report, and how many of its findings [`run_with_fixes`] would fix.
pub fn run(options: &Options, config: &Config) -> anyhow::Result<(Report, usize)> {
    let run = Run::new(options, config)?;
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    let clusters = match &options.mode {
        Mode::Plain => return run.check_alone(run.plain()).map(|(report, plan)| (report, plan.findings())),
        Mode::Chart => run.chart()?,
        Mode::Overlays(folders) => {
            let kustomize = Kustomize::find(&options.source, &search_path);
            run.overlays(&kustomize.context("-k builds with kustomize or kubectl, and neither is on PATH")?, folders)
        }
        Mode::Flux => {
            flux::build(&options.repository, &options.source, &options.paths, &search_path, &config.catalogue)?
        }
        Mode::ArgoCd(destination) => argocd::ArgoCd {
            repository: &options.repository,
            helm: &run.helm(),
            kustomize: Kustomize::find(&options.source, &search_path).as_ref(),
            destinations: &argocd::Destinations::new(run.target.argocd_secrets.clone(), destination.clone()),
            arguments: &options.helm,
            exclude: &options.exclude,
        }
        .build(&options.paths)?,
    };
    let mut releases = Releases::default();
    let reports = clusters.builds.into_iter().map(|build| Ok(run.check(build, &mut releases)?.0));
    let reports = reports.collect::<anyhow::Result<_>>()?;
    let notes = [clusters.notes, run.target.notes, releases.notes()].concat();
    let own = Report { files: clusters.files.len(), failures: clusters.failures, notes, ..Report::default() };
    Ok((report::of_clusters(reports, own, &options.exclude), 0))
}

/// Makes the safe edits in the files, and reports on them as they are then. `fixed` has the edits even after an error.
pub fn run_with_fixes(options: &Options, config: &Config, fixed: &mut Fixed) -> anyhow::Result<Report> {
    let flag = match options.mode {
        Mode::Plain => "",
        Mode::Chart => "-f or --set",
        Mode::Overlays(_) => "-k",
        Mode::Flux => "--flux",
        Mode::ArgoCd(_) => "--argocd",
    };
    ensure!(
        flag.is_empty(),
        "--fix does not go with {flag}, where a field may come from a patch or a variable: \
        run it on the repository's folders without {flag}"
    );
    let source = &options.source;
    let is_stream = |path: &PathBuf| path.as_os_str() == STDIN || source.entry(path) == Some(Entry::Other);
    anyhow::ensure!(
        !options.paths.iter().chain(&options.stored).any(is_stream),
        "--fix edits files and reads them again, so it takes no standard input or pipe: name a file or a folder"
    );
    let run = Run::new(options, config)?;
    fix::settle(&|| run.check_alone(run.plain()), &options.paths, fixed)
}

impl<'a> Run<'a> {
    fn new(options: &'a Options, config: &'a Config) -> anyhow::Result<Self> {
        Ok(Self { options, config, target: Target::of(options)?, charts: Charts::new(&options.source, options.pull) })
    }

    fn helm(&self) -> Helm<'_> {
        let Target { version, served, .. } = &self.target;
        Helm { source: &self.options.source, charts: &self.charts, version: *version, served: served.as_ref() }
    }

    fn plain(&self) -> Build {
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

    fn check_alone(&self, build: Build) -> anyhow::Result<(Report, Plan)> {
        let mut releases = Releases::default();
        let (mut report, plan) = self.check(build, &mut releases)?;
        report.notes.extend(releases.notes());
        Ok((report, plan))
    }

    fn check(&self, build: Build, releases: &mut Releases) -> anyhow::Result<(Report, Plan)> {
        let Build { mut objects, findings, notes, root, mut evidence, is_elsewhere, tracer } = build;
        let Self { options, config, target, .. } = self;
        if let Some(namespace) = &target.namespace {
            objects.place_in(namespace, 0);
            objects.survey.namespaces.insert(namespace.clone());
        }
        let given = if options.mode == Mode::Chart { &[][..] } else { &options.charts };
        let helm = self.helm();
        let helm = Helm { served: helm.served.filter(|_| !is_elsewhere), ..helm };
        let mut after = helm.render(objects, given, root.as_deref(), &options.repository.sources)?;
        releases.append(std::mem::take(&mut after.coverage.releases));
        evidence.iter_mut().for_each(|evidence| evidence.count_classes(&after));
        let before = self.before(&mut after, is_elsewhere)?;
        let judge = Judge { config, version: target.version, now: crate::clock::now(), evidence: evidence.as_ref() };
        Ok(report::of(judge.judge(&before, after, findings), &before, tracer.as_deref(), notes, &options.source))
    }

    fn before(&self, after: &mut Objects, is_elsewhere: bool) -> anyhow::Result<Before> {
        let (options, namespace) = (self.options, self.target.namespace.as_deref().filter(|_| !is_elsewhere));
        let (stored, unread) = match (&self.target.live, namespace) {
            (Some(live), Some(namespace)) => {
                live.read(async |reader| stored_cluster::read(reader, namespace, after).await)?
            }
            (None, Some(namespace)) if !options.stored.is_empty() => {
                let files = plain::objects(&options.source, &options.stored);
                // What stands for the cluster is never edited.
                let paths: HashSet<_> = files.files.iter().map(|file| &file.editable).collect();
                after
                    .files
                    .iter_mut()
                    .filter(|file| paths.contains(&file.editable))
                    .for_each(|file| file.editable = None);
                let (stored, unread) = stored_files::read(files, namespace, after);
                (if options.replaces_stored { stored.replaced_by(after) } else { stored }, unread)
            }
            _ => return Ok(if options.whole_cluster { Before::Nothing } else { Before::Unknown }),
        };
        after.coverage.append_unread(unread);
        Ok(Before::Stored(stored.into()))
    }
}
