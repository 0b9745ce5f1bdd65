//! Finds the first Applications in a path from the command line: in a file, a kustomization or a chart.

use rayon::prelude::*;

use super::application::Part;
use super::sources::Builder;
use crate::check::build::helm::named::{Arguments, Named};
use crate::check::build::kustomize::artifact::join;
use crate::check::build::plain::layout::{self, Layout};
use crate::check::build::repository::Clusters;
use crate::check::objects::{FileUse, may_have_application};
use crate::check::source::{Exclude, Source};
use crate::prelude::*;

/// Where Argo CD is installed, unless someone has changed that.
const NAMESPACE: &str = "argocd";

/// What somebody applies by hand.
pub struct Start {
    pub part: Part,
    /// Its file, its kustomization or its chart's folder.
    pub path: PathBuf,
    /// Whether its objects other than Applications are known to be applied too.
    pub is_applied: bool,
}

enum Candidate {
    File(PathBuf),
    Kustomization(String),
    Chart(String),
}

/// `entry` is a path from the repository's root. A kustomization or a chart is built, and any other folder is searched.
pub fn starts(
    builder: &Builder<'_>,
    entry: &str,
    arguments: &Arguments,
    exclude: &[Exclude],
    all: &mut Clusters,
) -> anyhow::Result<Vec<Start>> {
    let own = &builder.checkouts.own;
    if !arguments.is_empty() {
        let address = own.chart_in(entry).context("with -f or --set, it must be the folder of a chart")?;
        let named = Named::at(builder.helm, address, arguments, NAMESPACE, false)?;
        let path = named.checked.folder.clone().unwrap_or_default();
        return Ok(vec![Start { part: Part::Entry(named.into()), path, is_applied: true }]);
    }
    let itself = match own.file(entry) {
        Some(file) => Some(Candidate::File(file.to_owned())),
        None if own.kustomization_in(entry).is_some() => Some(Candidate::Kustomization(entry.into())),
        None => own.chart_in(entry).map(|_| Candidate::Chart(entry.into())),
    };
    let is_file = matches!(itself, Some(Candidate::File(_)));
    let (starts, problems) = itself.map(|itself| build(builder, &itself, true)).unwrap_or_default();
    let is_empty = |start: &Start| start.part.applications(None).is_empty() && !is_broken(&start.part);
    if is_file || !starts.iter().all(is_empty) || !problems.is_empty() {
        ensure!(!starts.is_empty(), "{}", problems.join(" "));
        all.notes.extend(problems);
        return Ok(starts);
    }
    let candidates = search(builder, entry, exclude, &mut all.notes);
    let (starts, problems): (Vec<_>, Vec<_>) = candidates.par_iter().map(|it| build(builder, it, false)).unzip();
    all.notes.extend(problems.concat());
    all.lacks_entries |= starts.iter().any(Vec::is_empty);
    Ok(starts.into_iter().flatten().collect())
}

/// Adds a note for a file that fails to parse before its first Application, because such a file gives no tree.
pub fn note_unparsed(source: &Source, starts: &[Start], all: &mut Clusters) {
    let is_unparsed = |it: &&Start| matches!(it.part, Part::Files(_)) && it.part.gap().is_some();
    for start in starts.iter().filter(is_unparsed) {
        all.lacks_entries = true;
        let note = || format!("Not built: {}, as it does not parse.", quoted(&source.shown(&start.path)));
        all.notes.extend(start.part.applications(None).is_empty().then(note));
    }
}

pub fn is_broken(part: &Part) -> bool {
    matches!(part, Part::Kustomized(build) if build.outcome.is_err())
}

/// Also gives a note on what could not be built.
fn build(builder: &Builder<'_>, candidate: &Candidate, is_named: bool) -> (Vec<Start>, Vec<String>) {
    let (own, source) = (&builder.checkouts.own, builder.helm.source);
    let not_built =
        |path: &Path, why: &str| (Vec::new(), vec![format!("Not built: {}, as {why}.", quoted(&source.shown(path)))]);
    let (part, path) = match candidate {
        Candidate::File(file) => match source.text(file) {
            Ok(text) => (Part::Files(vec![(file.clone(), text)]), file.clone()),
            Err(error) => return not_built(file, &error.to_string()),
        },
        Candidate::Kustomization(folder) => {
            let path = own.kustomization_in(folder).map(Path::to_owned).unwrap_or_default();
            match builder.kustomized(own, folder, &Value::Null) {
                Err(Part::Unbuilt(why)) => return not_built(&path, &why),
                Ok(part) | Err(part) => (part, path),
            }
        }
        Candidate::Chart(folder) => return variants(builder, folder),
    };
    let is_applied = is_named || matches!(part, Part::Files(_)) || is_broken(&part);
    (vec![Start { part, path, is_applied }], Vec::new())
}

/// Nothing says which values a chart of Applications gets. We assume that each `values-*.yaml` in it is for one
/// cluster.
fn variants(builder: &Builder<'_>, folder: &str) -> (Vec<Start>, Vec<String>) {
    let (own, source) = (&builder.checkouts.own, builder.helm.source);
    let is_variant = |name: &str| {
        let rest =
            name.strip_prefix("values").and_then(|rest| rest.strip_suffix(".yaml").or(rest.strip_suffix(".yml")));
        rest.is_some_and(|rest| rest.starts_with(['-', '.', '_']) && !rest.contains('/'))
    };
    let files = own.below(folder).filter(|(name, _)| is_variant(name)).map(|(_, file)| Some(source.shown(file)));
    let mut files: Vec<_> = files.collect();
    files.extend(files.is_empty().then_some(None));
    let render = |file: &Option<String>| {
        let arguments = Arguments { files: file.iter().map(PathBuf::from).collect(), ..Arguments::default() };
        let named = Named::at(
            builder.helm,
            own.chart_in(folder).context("it has no Chart.yaml")?,
            &arguments,
            NAMESPACE,
            false,
        )?;
        ensure!(named.checked.output.is_some(), "it does not render; name its values with -f");
        Ok(Start {
            path: named.checked.folder.clone().unwrap_or_default(),
            part: Part::Entry(named.into()),
            is_applied: true,
        })
    };
    let (mut starts, names) =
        (Vec::new(), text::listed(files.iter().flatten().filter_map(|file| file.rsplit('/').next())));
    let note = format!(
        "Assumed that each of these files has one cluster's values for the chart {}: {names}. \
         Use -f to name other files.",
        quoted(folder)
    );
    let mut notes = Vec::from_iter((!names.is_empty()).then_some(note));
    for (file, rendered) in files.iter().zip(files.par_iter().map(render).collect::<Vec<anyhow::Result<_>>>()) {
        match rendered {
            Ok(start) => starts.push(start),
            Err(why) => {
                let values = file.as_ref().map(|file| format!(" with {}", quoted(file))).unwrap_or_default();
                notes.push(format!(
                    "Not built: the chart {}{values}, as {}.",
                    quoted(folder),
                    text::printable(&format!("{why:#}"))
                ));
            }
        }
    }
    (starts, notes)
}

/// The files with Applications, or else the charts and the outermost kustomizations that have those files.
fn search(builder: &Builder<'_>, entry: &str, exclude: &[Exclude], notes: &mut Vec<String>) -> Vec<Candidate> {
    let (own, source) = (&builder.checkouts.own, builder.helm.source);
    let is_wanted = |(path, file): &(&str, &Path)| {
        let shown = PathBuf::from(source.shown(file));
        !path.split('/').any(|name| name.starts_with('.'))
            && !shown.ancestors().any(|it| exclude.iter().any(|glob| glob.covers(it)))
    };
    let files: Vec<_> =
        own.below(entry).filter(is_wanted).filter_map(|(path, file)| Some((join(entry, path)?, file))).collect();
    let has_application = |(path, file): &&(String, &Path)| {
        [".yaml", ".yml", ".json", ".tpl"].iter().any(|ending| path.ends_with(ending))
            && source.text(file).is_ok_and(|text| may_have_application(&text))
    };
    let found: Vec<_> = files.par_iter().filter(has_application).collect();
    let folder_of = |path: &str| path.rsplit_once('/').map_or("", |(folder, _)| folder).to_owned();

    let mut listed_by = HashMap::<_, Vec<_>>::new();
    for (path, file) in files.iter().filter(|(_, file)| layout::is_kustomization(file)) {
        for listed in layout::listed_in(source, file) {
            listed_by.entry(listed).or_default().push((folder_of(path), file.parent().unwrap_or(file)));
        }
    }
    let layout = Layout::of(source, found.iter().map(|(_, file)| *file));
    let (mut candidates, mut charts, mut tops, mut unlisted) =
        (Vec::new(), BTreeSet::new(), BTreeSet::new(), Vec::new());
    let mut seen = HashSet::new();
    for (path, file) in found {
        let above = [""].into_iter().chain(path.match_indices('/').map(|(end, _)| &path[..end]));
        let mut above = above.filter(|folder| folder.len() >= entry.len() && own.chart_in(folder).is_some());
        let mut open: Vec<_> = listed_by.get(*file).into_iter().flatten().collect();
        match above.next() {
            Some(chart) if path[chart.len()..].contains("templates/") => drop(charts.insert(chart.to_owned())),
            _ if !open.is_empty() || layout.file_use(file) == FileUse::Patch || layout::is_kustomization(file) => {}
            _ if layout.is_unlisted(file) => unlisted.push(path.as_str()),
            _ => candidates.push(Candidate::File(file.to_path_buf())),
        }
        while let Some((folder, real)) = open.pop() {
            match listed_by.get(*real) {
                _ if !seen.insert(folder) => {}
                Some(outer) => open.extend(outer),
                None => drop(tops.insert(folder.clone())),
            }
        }
    }
    let is_component = |folder: &String| {
        let text = own.kustomization_in(folder).and_then(|file| source.regular_text(file)).unwrap_or_default();
        yaml::single(&text).ok().flatten().is_some_and(|root| root.text_at(&["kind"]) == "Component")
    };
    tops.retain(|folder| !is_component(folder));
    if !unlisted.is_empty() {
        notes.push(format!(
            "Not followed, because the kustomization in their folder does not list these files: {}.",
            text::listed(unlisted)
        ));
    }
    let built = tops.into_iter().map(Candidate::Kustomization).chain(charts.into_iter().map(Candidate::Chart));
    built.chain(candidates).collect()
}
