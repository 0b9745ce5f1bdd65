//! Which releases of the input are for a chart that the command line names.

use super::flux_release::is_patch;
use super::job::Job;
use crate::check::objects::Objects;
use crate::check::objects::open_names::Namespaces;
use crate::prelude::*;

/// Takes out the installs that name the chart, and their patches. With one chart and one release, the names need not
/// match.
pub fn take(jobs: &mut Vec<Job>, objects: &Objects, chart: &str, is_only_chart: bool) -> anyhow::Result<Vec<Job>> {
    let installs = || jobs.iter().map(|job| &job.declared.install);
    let names_it = |job: &Job| job.declared.install.chart.name.as_deref() == Some(chart);
    let bases = jobs.iter().filter(|job| names_it(job)).map(|job| &job.declared.install.owner);
    let bases = Namespaces::by_key(bases.map(|id| (id.name.clone(), id.namespace.as_str())));
    match HashSet::<&String>::from_iter(installs().map(|install| &install.owner.name)).len() {
        _ if !bases.is_empty() => {}
        1 if is_only_chart => return Ok(std::mem::take(jobs)),
        0 if objects.releases().next().is_some() => bail!("every HelmRelease already uses an earlier --chart"),
        0 => bail!(
            "the input has no HelmRelease to check against it. To render the chart itself, give -f or --set, or no path"
        ),
        _ => bail!(
            "no HelmRelease in the input installs {}; they install {}. Give only the HelmRelease that you mean",
            quoted(chart),
            text::listed(installs().filter_map(|install| install.chart.name.as_deref()))
        ),
    }
    let patches_it = |job: &Job| {
        let id = &job.declared.install.owner;
        is_patch(objects, job) && bases.get(&id.name).is_some_and(|base| base.may_include(&id.namespace))
    };
    Ok(jobs.extract_if(.., |job| names_it(job) || patches_it(job)).collect())
}
