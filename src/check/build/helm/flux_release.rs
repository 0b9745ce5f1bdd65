//! A HelmRelease as a job: all its values, and where its chart is.

use super::charts::Address;
use super::job::Job;
use crate::check::build::repository::Checkout;
use crate::check::objects::installs::flux::FluxValues;
use crate::check::objects::installs::references::{References, text};
use crate::check::objects::installs::{Declared, Remote, note_anchors, patched_releases};
use crate::check::objects::{Completeness, Objects};
use crate::check::source::{Source, is_inside};
use crate::model::{Install, Reference};
use crate::prelude::*;

/// A chart in a GitRepository is looked for in its checkout, or else below `root`.
pub fn jobs(source: &Source, references: &References<'_>, root: Option<&Path>, checkouts: &[Checkout]) -> Vec<Job> {
    let (objects, mut jobs) = (references.objects, Vec::new());
    let is_patched = patched_releases(objects);
    objects.revisit(&Vec::from_iter(objects.releases().map(|(index, _)| index)), |index, node| {
        let Some(release) = objects.manifests[index].object.as_a::<Release>() else { return };
        let FluxValues { values, mut unread, errors, mut anchored, .. } =
            FluxValues::of(index, release, references, |_| true);
        node.get(&["spec", "values"]).into_iter().for_each(|inline| note_anchors(inline, &mut anchored));
        let is_overridden = objects.survey.overrides.changes_values_of(&release.metadata.name);
        if is_patched(release) || (is_overridden && objects.file_of(index).is_written()) {
            unread.push("a Kustomize patch changes it".into());
        }
        let chart = references.chart_of(index, release);
        let mut declared =
            Declared::new(index, path!["spec", "values"], Install { values, chart, ..Install::of_release(release) });
        let disables = |action| node.text_at(&["spec", action, "disableSchemaValidation"]) == "true";
        (declared.unread, declared.anchored, declared.skips_schema) =
            (unread, anchored, disables("install") || disables("upgrade"));
        let (chart_spec, remote) = chart_spec(references, index, release, node);
        let from = &chart_spec["sourceRef"];
        let from =
            format!("{}/{}", from["namespace"].as_str().unwrap_or(&release.metadata.namespace), text(&from["name"]));
        let checkout = checkouts.iter().find(|checkout| checkout.name == from).map(|checkout| &*checkout.folder);
        let local = || in_repository(source, checkout.or(root)?, &chart_spec);
        jobs.push(Job {
            reports_any_value: remote.is_none(),
            address: remote.map(Address::Remote).or_else(local),
            is_post_rendered: node.get(&["spec", "postRenderers"]).is_some_and(|list| !list.items().is_empty()),
            target_paths: release.spec.values_from.iter().map(|source| source.target_path.clone()).collect(),
            errors,
            chart_spec,
            ..Job::new(declared, None)
        });
    });
    // A patch has some of the values for the chart that its base names.
    let named = jobs.iter().filter_map(|job| Some((job.declared.install.owner.name.clone(), job.address.clone()?)));
    let named: HashMap<_, _> = named.collect();
    for job in jobs.iter_mut().filter(|job| is_patch(objects, job) && job.chart_spec["version"].is_null()) {
        job.address = job.address.take().or_else(|| named.get(&job.declared.install.owner.name).cloned());
    }
    jobs
}

pub fn is_patch(objects: &Objects, job: &Job) -> bool {
    objects.manifests[job.declared.owner].completeness == Completeness::Patch
}

/// How the release picks its chart, in the form of a HelmChart's `spec`, and the chart if it is in a chart repository.
fn chart_spec(
    references: &References<'_>,
    index: usize,
    release: &Release,
    node: &Node<'_>,
) -> (Value, Option<Remote>) {
    let find = |reference: &Reference, namespace: &str| {
        references.tree(references.find(index, &reference.source_in(namespace)?)?)
    };
    let own = release.metadata.namespace.as_str();
    let (spec, namespace) = match node.get(&["spec", "chart", "spec"]) {
        Some(template) => (template.to_json(), own),
        None => match release.source().and_then(|(_, reference)| find(reference, own)) {
            Some(source) => (source["spec"].clone(), source["metadata"]["namespace"].as_str().unwrap_or(own)),
            None => return (Value::Null, None),
        },
    };
    let with_scheme = |remote, source: &Value| Remote { is_plain_http: source["insecure"] == true, ..remote };
    if let Some(url) = spec["url"].as_str() {
        // A digest wins over a range, and a range over a tag. Beside a digest, a tag only names the digest's version.
        let set = |keys: [&str; 3]| keys.into_iter().map(|key| &spec["ref"][key]).find(|it| !it.is_null()).cloned();
        let order =
            if spec["ref"]["digest"].is_null() { ["semver", "tag", "digest"] } else { ["tag", "digest", "semver"] };
        let pulled = set(order).unwrap_or_default();
        let pulled = pulled.as_str().and_then(|tag| tag.split_once('@')).map_or(pulled.clone(), |(tag, _)| tag.into());
        let remote = Remote::in_registry(url, &pulled).map(|remote| with_scheme(remote, &spec));
        return (json!({"version": set(["digest", "semver", "tag"])}), remote);
    }
    let reference = serde_json::from_value::<Reference>(spec["sourceRef"].clone()).ok();
    let repository = reference.filter(|it| it.kind == Kind::HelmRepository.name()).and_then(|it| find(&it, namespace));
    let remote = repository.map(|it| {
        with_scheme(Remote::new(text(&it["spec"]["url"]), text(&spec["chart"]), &spec["version"]), &it["spec"])
    });
    (spec, remote)
}

/// Nothing in a checkout says for certain which GitRepository it is, so we assume that a chart at the same path is the
/// right chart.
fn in_repository(source: &Source, root: &Path, spec: &Value) -> Option<Address> {
    let path = spec["chart"]
        .as_str()
        .filter(|path| spec["sourceRef"]["kind"] == Kind::GitRepository.name() && !path.is_empty())?;
    let path = source.real(&root.join(path.trim_start_matches('/'))).ok().filter(|path| is_inside(path, root))?;
    source.is_file(&path.join("Chart.yaml")).then(|| Address::Local { path, root: Some(root.to_owned()) })
}
