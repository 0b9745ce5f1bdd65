//! Follows Applications from their starts, and separates the installations of Argo CD in one repository.

use rayon::prelude::*;

use super::application::{Application, Part};
use super::destinations::Destinations;
use super::entries::{Start, is_broken};
use super::generators::{Generators, MAX_APPLICATIONS};
use super::sources::Builder;
use crate::prelude::*;

/// A chart can render an Application that installs the same chart under a new name, forever.
const MAX_DEPTH: usize = 20;

/// Everything that one start leads to.
pub struct Tree {
    pub start: Start,
    /// Each parent before its children.
    pub units: Vec<Unit>,
    /// Each ApplicationSet, and whether all its Applications are there.
    pub sets: Vec<(Application, bool)>,
    /// Notes on the ApplicationSets for which we do not have all Applications.
    pub notes: Vec<String>,
}

pub struct Unit {
    pub application: Application,
    pub parts: Arc<Vec<Part>>,
}

impl Tree {
    pub fn files(&self) -> Vec<PathBuf> {
        self.start.part.files().into_iter().chain(self.files_of_units()).collect()
    }

    fn files_of_units(&self) -> impl Iterator<Item = PathBuf> {
        self.units.iter().flat_map(|unit| unit.parts.iter()).flat_map(Part::files)
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.units.iter().map(|unit| unit.application.name())
    }
}

/// One tree for each start that has an Application. All trees go down one level at a time, so that builds run in
/// parallel.
pub fn follow(builder: &Builder<'_>, destinations: &Destinations, starts: Vec<Start>) -> anyhow::Result<Vec<Tree>> {
    let mut trees: Vec<_> = starts
        .into_iter()
        .map(|start| Tree { start, units: Vec::new(), sets: Vec::new(), notes: Vec::new() })
        .collect();
    let of_start =
        |(index, tree): (usize, &Tree)| tree.start.part.applications(None).into_iter().map(move |it| (index, it));
    let (mut level, mut seen) = (Vec::from_iter(trees.iter().enumerate().flat_map(of_start)), HashSet::new());
    let mut is_new = |(index, it): &(usize, Application)| seen.insert((*index, it.is_set(), it.name().to_owned()));
    let mut depth = 0;
    while !level.is_empty() {
        depth += 1;
        ensure!(depth <= MAX_DEPTH, "Applications are nested more than {MAX_DEPTH} deep");
        let (sets, mut applications): (Vec<_>, Vec<_>) =
            level.into_iter().filter(&mut is_new).partition(|(_, it)| it.is_set());
        let generate = |(index, set): &(usize, Application)| {
            let generators =
                Generators { source: builder.helm.source, checkouts: builder.checkouts, destinations, set };
            (*index, generators.applications())
        };
        let all: Vec<_> = sets.par_iter().map(generate).collect();
        for ((index, (generated, notes)), (_, set)) in all.into_iter().zip(sets) {
            let is_idle = generated.is_empty() && notes.is_empty();
            trees[index].notes.extend(is_idle.then(|| format!("The {} generates no Application.", set.shown())));
            trees[index].sets.push((set, notes.is_empty()));
            trees[index].notes.extend(notes);
            applications.extend(generated.into_iter().map(|it| (index, it)).filter(&mut is_new));
        }
        let mut counts: Vec<_> = trees.iter().map(|tree| tree.units.len()).collect();
        applications.iter().for_each(|(index, _)| counts[*index] += 1);
        ensure!(
            counts.iter().all(|count| *count <= MAX_APPLICATIONS),
            "there are over {MAX_APPLICATIONS} Applications"
        );

        builder.helm.charts.prefetch(&Vec::from_iter(applications.iter().flat_map(|(_, it)| builder.charts_of(it))));
        let build = |(index, application): (usize, Application)| {
            let parts = builder.parts(&application);
            let children: Vec<_> = parts.iter().flat_map(|part| part.applications(Some(&application))).collect();
            (index, Unit { application, parts }, children)
        };
        level = Vec::new();
        for (index, unit, children) in applications.into_par_iter().with_max_len(1).map(build).collect::<Vec<_>>() {
            trees[index].units.push(unit);
            level.extend(children.into_iter().map(|child| (index, child)));
        }
    }
    let has_chart_fault = |part: &Part| matches!(part, Part::Entry(named) if named.checked.output.is_none());
    trees.retain(|it| {
        !it.units.is_empty() || !it.notes.is_empty() || is_broken(&it.start.part) || has_chart_fault(&it.start.part)
    });
    Ok(trees)
}

/// Groups the trees by installation, and drops each tree that another tree leads to. Application names are unique in
/// one Argo CD, so trees that share a name are for different installations. We assume that the other trees are for the
/// same installation.
pub fn installations(trees: Vec<Tree>) -> Vec<Vec<Tree>> {
    let reached: Vec<HashSet<_>> = trees.iter().map(|tree| tree.files_of_units().collect()).collect();
    let leads = |from: usize, to: usize| from != to && reached[from].contains(&trees[to].start.path);
    // If several trees lead to each other, the first stays.
    let is_inside = |own: usize| (0..trees.len()).any(|other| leads(other, own) && (!leads(own, other) || other < own));
    let is_inside: Vec<_> = (0..trees.len()).map(is_inside).collect();
    let mut all = Vec::<(HashSet<String>, Vec<Tree>)>::new();
    for (tree, _) in trees.into_iter().zip(is_inside).filter(|(_, is_inside)| !is_inside) {
        let fitting = all.iter().position(|(names, _)| tree.names().all(|name| !names.contains(name)));
        let at = fitting.unwrap_or(all.len());
        all.extend(fitting.is_none().then(Default::default));
        all[at].0.extend(tree.names().map(String::from));
        all[at].1.push(tree);
    }
    all.into_iter().map(|(_, trees)| trees).collect()
}
