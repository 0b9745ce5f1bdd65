//! `storage-gate check`, as a pipeline: source, build, objects, judge, report. Each stage takes the value of the last.

mod build;
mod fix;
mod judge;
mod location;
mod objects;
mod report;
pub mod source;

use std::env;

pub use self::build::flux::{Checkout, Repository};
use self::build::helm::Helm;
use self::build::{Build, plain};
pub use self::fix::Fixed;
use self::fix::Plan;
use self::judge::{Before, Judge, stored_cluster, stored_files};
pub use self::objects::FileOrigin;
use self::objects::Objects;
use self::source::{Entry, Exclude, STDIN, Source};
use crate::cluster::Connection;
use crate::model::Version;
use crate::output::Report;
use crate::prelude::*;

#[derive(Default)]
pub struct Options {
    pub source: Source,
    pub paths: Vec<PathBuf>,
    pub exclude: Vec<Exclude>,
    /// For the objects that name none.
    pub namespace: Option<String>,
    /// The live cluster to lay the input over.
    pub cluster: Option<Connection>,
    /// The files to lay the input over, in place of a live cluster.
    pub stored: Vec<PathBuf>,
    /// Whether the input takes the place of those files, so that an object that only they have is removed.
    pub replaces_stored: bool,
    pub whole_cluster: bool,
    /// With this, each path is the entry folder of a Flux cluster.
    pub flux: Option<Repository>,
    pub charts: Vec<PathBuf>,
    pub version: Option<Version>,
}

/// The report, and how many of its findings [`run_with_fixes`] would fix.
pub fn run(options: &Options, config: &Config) -> anyhow::Result<(Report, usize)> {
    let Some(repository) = &options.flux else {
        return check_plain(options, config).map(|(report, plan)| (report, plan.findings()));
    };
    let search_path = env::var_os("PATH").unwrap_or_default();
    let clusters = repository.build(&options.source, &options.paths, &search_path, &config.catalogue)?;
    let reports = clusters.builds.into_iter().map(|build| Ok(check(build, options, config)?.0));
    let own =
        Report { files: clusters.files.len(), failures: clusters.failures, notes: clusters.notes, ..Report::default() };
    Ok((report::of_clusters(reports.collect::<anyhow::Result<_>>()?, own, &options.exclude), 0))
}

/// Makes the safe edits in the files, and reports on them as they are then. `fixed` has the edits even after an error.
pub fn run_with_fixes(options: &Options, config: &Config, fixed: &mut Fixed) -> anyhow::Result<Report> {
    anyhow::ensure!(
        options.flux.is_none(),
        "--fix does not go with --flux, where a field may come from a patch or a variable: \
        run it on the repository's folders without --flux"
    );
    let source = &options.source;
    let is_stream = |path: &PathBuf| path.as_os_str() == STDIN || source.entry(path) == Some(Entry::Other);
    anyhow::ensure!(
        !options.paths.iter().chain(&options.stored).any(is_stream),
        "--fix edits files and reads them again, so it takes no standard input or pipe: name a file or a folder"
    );
    fix::settle(&|| check_plain(options, config), &options.paths, fixed)
}

fn check_plain(options: &Options, config: &Config) -> anyhow::Result<(Report, Plan)> {
    check(plain::build(&options.source, &options.paths, &options.exclude), options, config)
}

fn check(build: Build, options: &Options, config: &Config) -> anyhow::Result<(Report, Plan)> {
    let Build { objects, findings, notes, root, evidence, tracer } = build;
    let (before, after, version) = match &options.cluster {
        Some(connection) => crate::cluster::block_on(over_cluster(connection, objects, root, options))?,
        None => over_files(objects, root, options)?,
    };
    let judge = Judge { config, version, now: crate::clock::now(), evidence: evidence.as_ref() };
    Ok(report::of(judge.judge(&before, after, findings), &before, tracer.as_deref(), notes))
}

/// What the cluster has, the objects with what their charts render for it, and its version.
async fn over_cluster(
    connection: &Connection,
    mut objects: Objects,
    root: Option<PathBuf>,
    options: &Options,
) -> anyhow::Result<(Before, Objects, Version)> {
    const FAILED: &str = "cannot read the cluster";
    let reader = connection.connect().await?;
    let version = options.version.unwrap_or(reader.version().await.context(FAILED)?);
    let namespace = options.namespace.as_deref().unwrap_or(reader.client.default_namespace());
    objects.place_in(namespace, 0);
    let served = if options.charts.is_empty() { None } else { Some(reader.discover().await.context(FAILED)?) };
    let helm = Helm { source: &options.source, version, served: served.as_ref() };
    let mut after = helm.render(objects, &options.charts, root.as_deref())?;
    let (stored, unread) = stored_cluster::read(&reader, namespace, &after).await.context(FAILED)?;
    after.coverage.append_unread(unread);
    Ok((Before::Stored(stored.into()), after, version))
}

/// The same, with `--stored` or with no cluster at all.
fn over_files(
    mut objects: Objects,
    root: Option<PathBuf>,
    options: &Options,
) -> anyhow::Result<(Before, Objects, Version)> {
    let (version, has_stored) = (options.version.unwrap_or(Version::CURRENT), !options.stored.is_empty());
    let namespace = options.namespace.as_deref().or(has_stored.then_some("default"));
    if let Some(namespace) = namespace {
        objects.place_in(namespace, 0);
        objects.survey.namespaces.insert(namespace.into());
    }
    let helm = Helm { source: &options.source, version, served: None };
    let mut after = helm.render(objects, &options.charts, root.as_deref())?;
    let Some(namespace) = namespace.filter(|_| has_stored) else {
        return Ok((if options.whole_cluster { Before::Nothing } else { Before::Unknown }, after, version));
    };
    let files = plain::objects(&options.source, &options.stored);
    // What stands for the cluster is never edited.
    let paths: HashSet<_> = files.files.iter().map(|file| &file.editable).collect();
    after.files.iter_mut().filter(|file| paths.contains(&file.editable)).for_each(|file| file.editable = None);
    let (stored, unread) = stored_files::read(files, namespace, &after);
    let stored = if options.replaces_stored { stored.replaced_by(&after) } else { stored };
    after.coverage.append_unread(unread);
    Ok((Before::Stored(stored.into()), after, version))
}
