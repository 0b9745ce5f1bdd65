//! `storage-gate check`: the rules, run over files.

mod apply;
mod chart;
mod cluster;
mod disclosure;
mod entries;
mod evidence;
mod exclude;
mod external;
mod files;
mod fix;
mod flux;
mod gaps;
mod input;
mod inventory;
mod judge;
mod layout;
mod listings;
mod live;
mod locate;
mod made;
mod makers;
mod manifest;
mod namespaces;
mod overrides;
mod redact;
mod scan;
mod schema;
mod stored;
mod template_syntax;
mod type_meta;
mod unchecked;
mod wiring;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub use exclude::Exclude;
pub use fix::Mended;
pub use flux::{Checkout, Repository};
pub use input::{Input, InputFile};
pub use inventory::Scope;

use self::fix::Plan;
use self::inventory::Inventory;
use self::stored::Stored;

use crate::cluster::Connection;
use crate::engine::Config;
use crate::model::Version;
use crate::output::Report;

#[derive(Default)]
pub struct Options {
    pub paths: Vec<PathBuf>,
    pub exclude: Vec<Exclude>,
    /// For the objects that name none.
    pub namespace: Option<String>,
    /// The live cluster to lay the input over.
    pub cluster: Option<Connection>,
    /// The files to lay the input over, in place of a live cluster.
    pub stored: Vec<PathBuf>,
    pub whole_cluster: bool,
    /// With this, each path is the entry folder of a Flux cluster.
    pub flux: Option<Repository>,
    pub charts: Vec<PathBuf>,
    pub version: Option<Version>,
}

/// The report, and how many of its findings [`mend`] would mend.
pub fn run(options: &Options, config: &Config) -> anyhow::Result<(Report, usize)> {
    if let Some(repository) = &options.flux {
        let judge = |input, root: &Path| Ok(examine(input, Some(root), options, config)?.0);
        return Ok((repository.check(&options.paths, &options.exclude, config, &judge)?, 0));
    }
    examine_files(options, config).map(|(report, plan)| (report, plan.findings()))
}

/// Makes the safe edits in the files, and reports on them as they are then. `mended` has the edits even after an error.
pub fn mend(options: &Options, config: &Config, mended: &mut Mended) -> anyhow::Result<Report> {
    anyhow::ensure!(
        options.flux.is_none(),
        "--fix does not go with --flux, where a field may come from a patch or a variable: \
        run it on the repository's folders without --flux"
    );
    let is_stream = |path: &&PathBuf| path.as_os_str() == "-" || (path.exists() && !path.is_file() && !path.is_dir());
    anyhow::ensure!(
        !options.paths.iter().chain(&options.stored).any(|path| is_stream(&path)),
        "--fix edits files and reads them again, so it takes no standard input or pipe: name a file or a folder"
    );
    fix::settle(&|| examine_files(options, config), &options.paths, mended)
}

fn examine_files(options: &Options, config: &Config) -> anyhow::Result<(Report, Plan)> {
    let mut input = Input::read(&options.paths, &options.exclude);
    input.notes.extend(entries::notes(&input));
    let first = options.paths.iter().find_map(|path| path.canonicalize().ok());
    examine(input, first.as_deref().map(|path| layout::git_root(path).unwrap_or(path)), options, config)
}

/// `root` is the folder in which the input's own charts are looked for.
fn examine(
    mut input: Input,
    root: Option<&Path>,
    options: &Options,
    config: &Config,
) -> anyhow::Result<(Report, Plan)> {
    let namespace = options.namespace.as_deref();
    let (scope, version) = if let Some(connection) = &options.cluster {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(cluster::read(connection, namespace, &options.charts, root, options.version, &mut input))?
    } else {
        let version = options.version.unwrap_or(Version::CURRENT);
        let has_stored = !options.stored.is_empty();
        let namespace = namespace.or(has_stored.then_some("default"));
        if let Some(namespace) = namespace {
            input.place_in(namespace, 0);
            input.namespaces.insert(namespace.into());
        }
        let stored = namespace.filter(|_| has_stored).map(|namespace| Input::read_stored(&options.stored, namespace));
        if let Some(stored) = &stored {
            let paths: HashSet<_> = stored.files.iter().map(|file| &file.editable).collect();
            input.files.iter_mut().filter(|file| paths.contains(&file.editable)).for_each(|file| file.editable = None);
        }
        chart::examine(&options.charts, root, &mut input, version, None)?;
        let scope = match stored {
            Some(files) => {
                let store = Inventory::new(&files, &Scope::Whole).into_store();
                Scope::Live(Stored::of_files(files, store, &mut input).into())
            }
            None if options.whole_cluster => Scope::Whole,
            None => Scope::Part,
        };
        (scope, version)
    };
    Ok(report_and_plan(input, &scope, version, config))
}

pub fn report(input: Input, scope: &Scope, version: Version, config: &Config) -> Report {
    report_and_plan(input, scope, version, config).0
}

fn report_and_plan(mut input: Input, scope: &Scope, version: Version, config: &Config) -> (Report, Plan) {
    if let Scope::Live(stored) = scope {
        input.inherit_from(&stored.store);
        input.note_updates(stored);
    }
    input.recognise_patches();
    if !matches!(scope, Scope::Part) {
        input.notes.extend(input.gap_notes());
    }
    let installs = made::expand(&mut input, scope, &config.catalogue);
    let mut findings = judge::findings(&input, &installs, scope, version, config);
    if !findings.is_empty() && redact::rendered_objects(&mut input, scope) {
        redact::reword(&input, &mut findings, &judge::findings(&input, &installs, scope, version, config));
    }
    let (exempted, _) = locate::records(&input, judge::take_exempted(&mut findings));
    let (mut records, fixable) = locate::records(&input, findings);
    let plan = Plan::new(&input, scope, &fixable);
    records.extend(judge::absent_files(&input, version, config));
    let mut notes = input.all_notes();
    notes.extend(unchecked::notes(&input, &installs, scope));
    let report = Report {
        records,
        exempted,
        notes,
        files: input.checked_files,
        objects: input.objects,
        failures: std::mem::take(&mut input.failures),
    };
    // Freeing a large input takes longer than printing its report.
    rayon::spawn(move || drop(input));
    (report, plan)
}
