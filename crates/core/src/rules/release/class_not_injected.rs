use crate::model::keys::INJECT_ANNOTATION;
use crate::rules::prelude::*;
use crate::rules::shared::helm_values::{each_section, text_at};

pub static RULE: Rule = Rule {
    id: "class-not-injected",
    summary: "`storage-gate.dev/inject-class` cannot inject a StorageClass as requested",
    severities: Severities::Warn,
    effect: Effect::Unnoticed,
    traits: &[Trait::SeenOnlyInMutate],
    explanation: "Injection never overrides a value that the user set. storage-gate does not change a release that has \
        `valuesFrom` or `kubeConfig`, and never replaces another value with a map. While there is no default \
        StorageClass, it has no class to inject.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        DEFAULT,
        "---\n",
        SOURCE,
        "---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: app
  namespace: shop
  annotations: {storage-gate.dev/inject-class: persistence.storageClass}
spec:
  interval: 10m
  chartRef: {kind: OCIRepository, name: app}
  values: {persistence: true} # bad
  values: {persistence: {enabled: true}} # good
",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Release(check)];

const MAX_PATHS: usize = 64;

#[derive(PartialEq)]
enum State {
    Unset,
    Set,
    Malformed,
    /// A value on the path is not a map.
    Blocked,
}

fn requested(release: &Release) -> impl Iterator<Item = (&str, State)> {
    let list = release.metadata.annotation(INJECT_ANNOTATION).unwrap_or_default();
    let paths = list.split(',').map(str::trim).filter(|path| !path.is_empty()).take(MAX_PATHS);
    paths.map(|path| (path, state(&release.spec.values, path)))
}

fn state(values: &Value, path: &str) -> State {
    let Some(path) =
        FieldPath::from_helm_set(path).filter(|parsed| !path.contains(' ') && parsed.keys().count() == parsed.0.len())
    else {
        return State::Malformed;
    };
    if values.is_null() {
        return State::Unset;
    }
    let mut at = values;
    for key in path.keys() {
        match at.as_object().map(|section| section.get(key)) {
            None => return State::Blocked,
            Some(None) => return State::Unset,
            Some(Some(child)) => at = child,
        }
    }
    State::Set
}

fn reason_to_keep_out(release: &Release) -> Option<&'static str> {
    if release.is_remote() {
        Some("the release has kubeConfig, and the other cluster's StorageClasses are not known")
    } else {
        (!release.spec.values_from.is_empty())
            .then_some("the release has valuesFrom, which an inline value would override")
    }
}

/// The paths in the values that the release asks us to fill, and that we can fill.
pub fn open_paths(release: &Release) -> Vec<FieldPath> {
    let open = requested(release).filter(|(_, state)| *state == State::Unset && reason_to_keep_out(release).is_none());
    open.filter_map(|(path, _)| FieldPath::from_helm_set(path)).collect()
}

fn check(release: &Release, cx: &Context<'_>, out: &mut Findings<'_>) {
    let field = || path!["metadata", "annotations", INJECT_ANNOTATION];
    let mut warn = |reason: &str, fix: &str| {
        out.warn(field(), format!("No class is injected: {reason}."), fix).variant(reason);
    };
    if requested(release).all(|(_, state)| state == State::Set) {
        return;
    }
    if let Some(reason) = reason_to_keep_out(release) {
        return warn(reason, "Name the class in the values yourself, and remove the annotation.");
    }
    for (path, state) in requested(release) {
        let path = text::quoted(path);
        match state {
            State::Malformed => warn(
                &format!("{path} is not a path of keys"),
                "Write paths such as persistence.storageClass, separated by commas.",
            ),
            State::Blocked => {
                warn(&format!("{path} goes through a value that is not a map"), "Correct the path or that value.")
            }
            State::Set | State::Unset => {}
        }
    }
    let open = open_paths(release);
    if !open.is_empty() && cx.class_for_classless(release.target_namespace()).is_absent() {
        warn(
            "there is no default StorageClass, and a class is injected only into a new release",
            "Name the class in the values, or create the default StorageClass first.",
        );
    } else if open.contains(&path!["global", "storageClass"]) && names_a_class(release) {
        let message = "global.storageClass is injected, and in Bitnami's charts it wins over the class that the \
            values name elsewhere.";
        out.warn(field(), message, "Inject global.defaultStorageClass instead, which is only a fallback.");
    }
}

fn names_a_class(release: &Release) -> bool {
    let mut found = false;
    each_section(&release.spec.values, &mut |_, section| found |= text_at(section, "storageClass").is_some());
    found
}
