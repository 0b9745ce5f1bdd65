//! Kinds that a chart renders and the cluster does not serve.

use crate::check::objects::{FileOrigin, Objects, Rendering};
use crate::cluster::ServedKinds;
use crate::model::crd_name;
use crate::prelude::*;
use crate::rules::disclosure::PublicText;
use crate::rules::files::chart_kind_not_served;

pub fn check(objects: &mut Objects, served: &ServedKinds) {
    let crds = objects.manifests.iter().filter(|manifest| manifest.object.kind == Kind::CustomResourceDefinition);
    let crds: HashSet<_> = crds.map(|crd| crd.object.meta().name.as_str()).collect();
    let mut placed = Vec::new();
    for file in &objects.files {
        if let FileOrigin::Rendered(Rendering { install, public, .. }) = &file.origin
            && !install.install.is_remote
        {
            let findings = in_output(&file.text, served, &install.install.values.merged, &crds, public);
            placed.extend(findings.into_iter().map(|finding| (install.owner, install.place_nearest(finding, objects))));
        }
    }
    placed.into_iter().for_each(|(owner, finding)| objects.manifests[owner].placed_findings.push(finding));
}

fn in_output(
    output: &str,
    served: &ServedKinds,
    values: &Value,
    crds: &HashSet<&str>,
    public: &PublicText,
) -> Vec<Finding> {
    let mut findings = Vec::new();
    let (mut kinds, mut defined) = (BTreeSet::<(String, String)>::new(), BTreeSet::<(String, String)>::new());
    // Output that does not parse is reported when it joins the input.
    let _ = yaml::documents(output, |document| {
        kinds.insert((document.api_version.into(), document.kind.into()));
        let [group, kind] =
            [&["spec", "group"][..], &["spec", "names", "kind"]].map(|keys| document.node.text_at(keys));
        defined.insert((group.into(), kind.into()));
    });
    kinds.retain(|(version, kind)| !version.is_empty() && !kind.is_empty());
    for (version, kind) in kinds.iter().filter(|(version, kind)| served.serves(version, kind) == Some(false)) {
        let group = version.split('/').next().unwrap_or_default();
        if defined.contains(&(group.into(), kind.clone())) || crds.contains(&*crd_name(group, kind)) {
            continue;
        }
        let fix = match served.kinds.iter().find(|(_, known)| known == kind) {
            Some((other, _)) => format!(
                "The cluster serves this kind as {other}. \
                 Use a chart that writes that apiVersion."
            ),
            None => "Install its CRD first (with Flux, name that release in dependsOn), or turn the object off in \
                 the values."
                .into(),
        };
        Findings::new(&chart_kind_not_served::RULE, &mut findings).warn(
            path!["spec", "values"].join(switch(values, kind).unwrap_or_default()),
            format!(
                "The chart renders the kind {} of {}, which the cluster does not serve.",
                quoted(public.shown(kind)),
                quoted(public.shown(version))
            ),
            fix,
        );
    }
    findings
}

/// The value that is named after the kind.
fn switch(values: &Value, kind: &str) -> Option<FieldPath> {
    values.as_object()?.iter().find_map(|(key, value)| {
        let below = if key.eq_ignore_ascii_case(kind) { FieldPath::default() } else { switch(value, kind)? };
        Some(path![key].join(below))
    })
}
