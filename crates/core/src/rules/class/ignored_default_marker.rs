use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "ignored-default-marker",
    summary: "The StorageClass is marked as the default in a way that Kubernetes ignores",
    severities: Severities::Deny,
    effect: Effect::Unnoticed,
    traits: &[
        Trait::ReadsOnlyText,
        Trait::Fixable("the marker, if all classes are known and no other class is or would be the default"),
    ],
    explanation: "A class is the default only if it has the annotation `storageclass.kubernetes.io/is-default-class` \
        (or its `beta` spelling) with exactly the value `\"true\"`. `\"True\"`, `\"yes\"`, a misspelt key and a label \
        have no effect. This is not reported if the class also has a marker that works.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        "  annotations:
    storageclass.kubernetes.io/is-default-class: \"True\" # bad
    storageclass.kubernetes.io/is-default-class: \"true\" # good
",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Class(check)];

const MARKERS: [&str; 2] = [DEFAULT_MARKER, BETA_DEFAULT_MARKER];

fn check(resolved: &ResolvedClass<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let meta = &resolved.class.metadata;
    // An explicit "false" is a working marker too: it is how a class stops being the default.
    let decided = meta.annotation(DEFAULT_MARKER).is_some_and(|value| value == "false" || cx.value(value).is_unknown());
    if resolved.class.is_default() || decided {
        return;
    }
    for (field, entries) in [("annotations", &meta.annotations), ("labels", &meta.labels)] {
        for (key, value) in entries {
            if text::intent(value) != Some(true) || !means_default(key, field == "labels") {
                continue;
            }
            let reason = match field {
                "labels" => "it is a label, not an annotation".to_owned(),
                _ if MARKERS.contains(&key.as_str()) => {
                    format!("its value is {}, not exactly \"true\"", text::quoted(value))
                }
                _ => format!("its key is not {DEFAULT_MARKER}"),
            };
            out.deny(
                path!["metadata", field, key],
                format!(
                    "Kubernetes ignores this default marker because {reason}, so the class would not be the default."
                ),
                fix(path!["metadata", field, key], resolved.class, cx),
            );
        }
    }
}

/// If another class is already the default, fixing the marker would create a second default.
fn fix(path: FieldPath, class: &Class, cx: &Context<'_>) -> Fix {
    let defaults = cx.cluster.for_advice().default_classes();
    let others = text::listed(defaults.names().filter(|name| *name != class.name()));
    let marker = path!["metadata", "annotations", DEFAULT_MARKER];
    if !others.is_empty() {
        return Fix::new(format!("Remove it, since {others} is the default already."))
            .suggesting([Edit::Remove { path }])
            .or(format!(
                "Or, to change the default, set the annotation {DEFAULT_MARKER} to \"true\" here and \"false\" there."
            ));
    }
    let stray = (path != marker).then_some(Edit::Remove { path });
    let edits = stray.into_iter().chain([Edit::set(marker, "true")]);
    let fix = Fix::new("Write it as this annotation.")
        .showing(format!("metadata:\n  annotations:\n    {DEFAULT_MARKER}: \"true\""));
    fix.editing(defaults.complete, edits)
}

/// Other projects have default markers of their own, such as `storageclass.kubevirt.io/is-default-virt-class`.
fn means_default(key: &str, is_label: bool) -> bool {
    if MARKERS.contains(&key) || text::near_miss(key, MARKERS).is_some() {
        return true;
    }
    let key = key.to_ascii_lowercase();
    let is_marker = |name: &str| name == "is-default-class" || text::near_miss(name, ["is-default-class"]).is_some();
    match key.split_once('/') {
        Some(("storageclass.kubernetes.io" | "storageclass.beta.kubernetes.io", name)) => name.contains("default"),
        Some((prefix, name)) => (prefix.ends_with("kubernetes.io") || prefix.ends_with("k8s.io")) && is_marker(name),
        // A bare label may be the user's own, for selecting classes.
        None => !is_label && is_marker(&key),
    }
}
