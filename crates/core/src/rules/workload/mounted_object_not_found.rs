use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "mounted-object-not-found",
    summary: "A mounted Secret or ConfigMap, or a key in its `items`, does not exist",
    severities: Severities::Warn,
    effect: Effect::PodCannotStart,
    traits: &[],
    explanation: "Unless the volume is `optional`, the pod stays in ContainerCreating until the object or key exists. \
        The webhook has no permission to read Secrets or ConfigMaps, so only `check` and `doctor` report this. `check` \
        reports nothing if something in its input may create the object. That is the case if a custom resource, a \
        kustomization or a container's arguments name the object, or if its name is derived from the name of a custom \
        resource. It is also the case if the namespace has a HelmRelease, or a role that may create objects of this \
        kind.",
    example: Example(&[
        "{apiVersion: v1, kind: Secret, metadata: {name: login, namespace: shop}}\n",
        DEPLOYMENT,
        POD,
        "      volumes: [{name: data, secret: {secretName: logins}}] # bad
      volumes: [{name: data, secret: {secretName: login}}] # good
",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Workload(check)];

fn check(workload: &Workload, cx: &Context<'_>, out: &mut Findings<'_>) {
    let namespace = &workload.metadata.namespace;
    for (kind, name, keys, volume) in workload.mounted_objects().filter(|_| workload.runs_pods()) {
        if CONVENTIONS.everywhere_config_maps.iter().any(|own| own == name) {
            continue;
        }
        let id = ObjectRef::new(kind, namespace, name);
        let problem = match cx.cluster.get::<KeyedData>(kind, namespace, name) {
            Known::Absent => Some((
                format!("does not exist.{}", cx.cluster.likely_match(kind, namespace, name)),
                "Create it in the pod's namespace, correct the name, or mark the volume optional: true.",
            )),
            Known::Present(data) => lacking_key(&data, keys, cx).map(|key| {
                let hint = text::did_you_mean(text::near_miss(key, data.keys()));
                (format!("has no key {}.{hint}", text::quoted(key)), "Add that key, or correct the volume's items.")
            }),
            Known::Unknown => None,
        };
        if let Some((problem, fix)) = problem {
            let message = format!("The pod cannot start, as the {id} {problem}");
            out.warn(workload.path_of(volume), message, Fix::in_cluster(fix)).involving(id);
        }
    }
}

fn lacking_key<'a>(data: &KeyedData, wanted: &'a [String], cx: &Context<'_>) -> Option<&'a str> {
    // In a file, a Secret or ConfigMap without keys is meant for a controller to fill.
    let is_final = cx.is_applied() || data.keys().next().is_some();
    let lacking = wanted.iter().find(|key| !data.has_mountable(key) && !cx.value(key).is_unknown())?;
    (is_final && !cx.any_unknown(data.keys())).then_some(lacking)
}
