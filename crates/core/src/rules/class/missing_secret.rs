use crate::rules::prelude::*;
use crate::rules::shared::secret_template::{claim_token, expand};
use crate::rules::shared::snapshot_classes::class_of;

pub static RULE: Rule = Rule {
    id: "missing-secret",
    summary: "A StorageClass or a hand-written PV names a Secret that does not exist",
    severities: Severities::Warn,
    effect: Effect::ClaimPending,
    traits: &[Trait::ConfirmedBy("error getting secret")],
    explanation: "Provisioning, mounting or resizing fails until the Secret exists. If the Secret's name is a \
        template, the finding is on the PVC. If a VolumeSnapshotClass names the Secret, the finding is on the \
        snapshot. The webhook is not allowed to read Secrets, so only `check` and `doctor` report this. Only `check` \
        without `--cluster` looks for a Secret whose name comes from a template.",
    example: Example(&[
        EBS_DRIVER,
        "{apiVersion: v1, kind: Secret, metadata: {name: login, namespace: storage}}\n---\n",
        EBS_CLASS,
        "parameters:
  csi.storage.k8s.io/provisioner-secret-name: login
  csi.storage.k8s.io/provisioner-secret-namespace: default # bad
  csi.storage.k8s.io/provisioner-secret-namespace: storage # good
",
    ]),
};

pub(super) const CHECKS: &[Check] = &[
    Check::Class(check_class),
    Check::Claim(check_claim),
    Check::Volume(check_volume),
    Check::Snapshot(check_snapshot),
];

fn check_class(resolved: &ResolvedClass<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    for (key, secret, effect) in missing(resolved, cx, |namespace, name| secret((namespace, name), |_| None)) {
        report(FieldPath::parameter(key), secret, None, effect, cx, out);
    }
}

fn check_claim(resolved: &ResolvedClaim<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let Some(class) = resolved.provisioning(cx) else { return };
    let for_claim = |namespace: &str, name: &str| {
        let is_template = namespace.contains('$') || name.contains('$');
        is_template.then(|| secret((namespace, name), |token| claim_token(token, resolved)))?
    };
    for (_, secret, effect) in missing(&class, cx, for_claim) {
        if matching_volume(resolved.claim, class.class.name(), cx).is_absent() {
            report(resolved.class_field(), secret, Some(ObjectRef::class(class.class.name())), effect, cx, out);
        }
    }
}

fn check_volume(volume: &Volume, cx: &Context<'_>, out: &mut Findings<'_>) {
    for (field, named) in volume.spec.csi.iter().flat_map(|csi| csi.secrets()) {
        if let Some(secret) = secret((&named.namespace, &named.name), |_| None).filter(|secret| is_absent(secret, cx)) {
            report(path!["spec", "csi", field], secret, None, Effect::PodCannotStart, cx, out);
        }
    }
}

fn check_snapshot(snapshot: &VolumeSnapshot, cx: &Context<'_>, out: &mut Findings<'_>) {
    let Some(class) = class_of(snapshot, cx) else { return };
    let value = |token: &str| match token {
        "volumesnapshot.name" => Some(snapshot.metadata.name.as_str()),
        "volumesnapshot.namespace" => Some(snapshot.metadata.namespace.as_str()),
        _ => None,
    };
    if let Some(secret) = class.secret().and_then(|pair| secret(pair, value)).filter(|secret| is_absent(secret, cx)) {
        let class = ObjectRef::of(Kind::VolumeSnapshotClass, &class.metadata);
        report(path!["spec", "volumeSnapshotClassName"], secret, Some(class), Effect::SnapshotNotReady, cx, out);
    }
}

/// Each Secret of the class that does not exist, with the key that names it and what fails without it.
fn missing(
    resolved: &ResolvedClass<'_>,
    cx: &Context<'_>,
    resolve: impl Fn(&str, &str) -> Option<ObjectRef>,
) -> Vec<(&'static str, ObjectRef, Effect)> {
    let (class, mut seen) = (resolved.class, BTreeSet::new());
    let of_pair = |pair: &reserved::SecretPair| {
        let ((key, name), (_, namespace)) = (pair.name.read(class)?, pair.namespace.read(class)?);
        let secret = resolve(namespace, name).filter(|secret| seen.insert(secret.clone()) && is_absent(secret, cx))?;
        let effect = match pair.call {
            None | Some("provisioner") => Effect::ClaimPending,
            Some("controller-publish" | "node-stage" | "node-publish") => Effect::PodCannotStart,
            Some("controller-expand" | "node-expand") => Effect::ResizeStalls,
            Some(_) => Effect::Unnoticed,
        };
        Some((key, secret, effect))
    };
    reserved::PAIRS.iter().filter(|pair| resolved.has_sidecar() && pair.is_read(class)).filter_map(of_pair).collect()
}

fn secret<'v>((namespace, name): (&str, &str), value: impl Fn(&str) -> Option<&'v str>) -> Option<ObjectRef> {
    let (namespace, name) = (expand(namespace, &value).ok()?, expand(name, &value).ok()?);
    (is_dns_label(&namespace) && is_dns_subdomain(&name)).then(|| ObjectRef::new(Kind::Secret, &namespace, &name))
}

fn is_absent(secret: &ObjectRef, cx: &Context<'_>) -> bool {
    cx.cluster.is_absent(secret.kind, &secret.namespace, &secret.name)
}

/// `class` is given where the finding is on another object.
fn report(
    path: FieldPath,
    secret: ObjectRef,
    class: Option<ObjectRef>,
    effect: Effect,
    cx: &Context<'_>,
    out: &mut Findings<'_>,
) {
    let hint = cx.cluster.likely_match(secret.kind, &secret.namespace, &secret.name);
    let named_by = class.as_ref().map(|class| format!(", which the {class} names,")).unwrap_or_default();
    let owner = if path.keys().nth(1) == Some("csi") { "PV" } else { "class" };
    let fix = Fix::in_cluster(format!("Create the Secret there, or correct the name and namespace in the {owner}."));
    let finding = out.warn(path, format!("The {secret}{named_by} does not exist.{hint}"), fix);
    finding.involving(secret).effect(effect).related.extend(class);
}
