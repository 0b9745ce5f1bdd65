//! `storage-gate check`, as a pipeline: source, build, objects, judge, report. Each stage takes the result of the
//! previous stage.

pub(crate) mod build;
mod fix;
pub(crate) mod judge;
mod location;
pub(crate) mod objects;
mod options;
pub(crate) mod report;
pub(crate) mod run;
pub mod source;
pub(crate) mod target;

use self::build::external::Runs;
pub use self::build::flux::build as build_flux;
pub use self::build::helm::named::Arguments as HelmArguments;
pub use self::build::repository::{Checkout, Repository};
pub use self::fix::Fixed;
pub use self::objects::FileOrigin;
use self::objects::Releases;
pub use self::options::{Mode, Options};
use self::run::Run;
use self::source::{Entry, STDIN};
use self::target::Target;
use crate::output::Report;
use crate::prelude::*;

/// The report, and how many of its findings [`run_with_fixes`] would fix.
pub fn run(options: &Options, config: &Config) -> anyhow::Result<(Report, usize)> {
    let target = Target::of(options)?;
    let run = Run::new(options, config, &target, Runs::default());
    if options.mode == Mode::Plain {
        return run.check_alone(run.plain()).map(|(report, plan)| (report, plan.findings()));
    }
    let (clusters, mut releases) = (run.clusters()?, Releases::default());
    let reports = clusters.builds.into_iter().map(|build| Ok(run.check(build, &mut releases)?.0));
    let reports = reports.collect::<anyhow::Result<_>>()?;
    let notes = [clusters.notes, target.notes.clone(), releases.notes()].concat();
    let own = Report { files: clusters.files.len(), failures: clusters.failures, notes, ..Report::default() };
    Ok((report::of_clusters(reports, own, &options.exclude), 0))
}

/// Makes the safe edits in the files, and reports on the edited files. `fixed` has the edits even after an error.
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
        "--fix cannot be used with {flag}, because a field may come from a patch or a variable: \
         run it on the repository's folders without {flag}"
    );
    let source = &options.source;
    let is_stream = |path: &PathBuf| path.as_os_str() == STDIN || source.entry(path) == Some(Entry::Other);
    anyhow::ensure!(
        !options.paths.iter().chain(&options.stored).any(is_stream),
        "--fix edits files and reads them again, so it cannot read standard input or a pipe: name a file or a folder"
    );
    let target = Target::of(options)?;
    let run = Run::new(options, config, &target, Runs::default());
    fix::settle(&|| run.check_alone(run.plain()), &options.paths, fixed)
}
