use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "missing-values-source",
    summary: "A `valuesFrom` object or key does not exist",
    severities: Severities::Warn,
    effect: Effect::ValuesError,
    traits: &[],
    explanation: "The key defaults to `values.yaml`. Entries marked `optional` are not reported. The webhook has no \
        permission to read ConfigMaps or Secrets, so only `check` and `doctor` report this.",
    example: Example(&[
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: shop}, data: {app.yaml: \"a: 1\"}}\n---\n",
        SOURCE,
        RELEASE,
        "  valuesFrom:\n  - kind: ConfigMap\n    name: settings\n    valuesKey: app.yaml # good\n",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Release(check)];

fn check(release: &Release, cx: &Context<'_>, out: &mut Findings<'_>) {
    let namespace = &release.metadata.namespace;
    for (index, from) in release.spec.values_from.iter().enumerate().filter(|(_, from)| !from.optional) {
        let Some(kind) = from.object_kind() else {
            continue;
        };
        let (path, name) = (path!["spec", "valuesFrom", index], text::qualified(namespace, &from.name));
        let finding = match cx.cluster.get::<KeyedData>(kind, namespace, &from.name) {
            Known::Absent => out.warn(
                path,
                format!("The {kind} {name} does not exist.{}", cx.cluster.likely_match(kind, namespace, &from.name)),
                "Create it in the HelmRelease's own namespace. Or, if the release is correct without these values, \
                 mark the entry optional: true. Flux then upgrades the release without them.",
            ),
            Known::Present(data) if !data.keys().any(|key| key == from.key()) => out.warn(
                path,
                format!(
                    "The {kind} {name} has no key {}.{}",
                    text::quoted(from.key()),
                    text::did_you_mean(text::near_miss(from.key(), data.keys()))
                ),
                match text::listed(data.keys()) {
                    keys if keys.is_empty() => "Add that key.".into(),
                    keys => format!("Add that key, or set valuesKey to one that it has: {keys}."),
                },
            ),
            _ => continue,
        };
        finding.involving(ObjectRef::new(kind, namespace, &from.name)).variant(from.key());
    }
}
