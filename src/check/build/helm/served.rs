//! Kinds that a chart renders and the cluster does not serve.

use crate::check::objects::Objects;
use crate::cluster::ServedKinds;
use crate::model::crd_name;
use crate::prelude::*;
use crate::rules::disclosure::PublicText;
use crate::rules::files::chart_kind_not_served;

pub fn check(
    output: &str,
    served: &ServedKinds,
    release: &Node<'_>,
    objects: &Objects,
    public: &PublicText,
    findings: &mut Vec<Finding>,
) {
    let crds = objects.manifests.iter().filter(|manifest| manifest.object.kind == Kind::CustomResourceDefinition);
    let crds: HashSet<_> = crds.map(|crd| crd.object.meta().name.as_str()).collect();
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
            Some((other, _)) => format!("The cluster serves it as {other}. Use a chart that writes that."),
            None => {
                "Install its CRD first and name that release in dependsOn, or turn the object off in the values.".into()
            }
        };
        let mut switch = None;
        if let Some(inline) = release.get(&["spec", "values"]) {
            inline.walk(&mut |path, _| {
                let has_same_name = matches!(path.0.last(), Some(Step::Key(key)) if key.eq_ignore_ascii_case(kind));
                switch = switch.take().or(has_same_name.then(|| path.clone()));
            });
        }
        Findings::new(&chart_kind_not_served::RULE, findings).warn(
            path!["spec", "values"].join(switch.unwrap_or_default()),
            format!(
                "The chart renders the kind {} of {}, which the cluster does not serve.",
                quoted(public.shown(kind)),
                quoted(public.shown(version))
            ),
            fix,
        );
    }
}
