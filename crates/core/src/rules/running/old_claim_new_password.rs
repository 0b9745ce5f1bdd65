use super::App;
use super::data_place::lasting_claim;
use super::examples::*;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "old-claim-new-password",
    summary: "A reinstalled database reuses its old PVC, but its password comes from a new Secret",
    severities: Severities::Warn,
    effect: Effect::AppFails,
    traits: &[Trait::ReadsWholePod],
    explanation: "`helm uninstall` deletes the Secret but keeps a StatefulSet's PVCs. A database stores its password \
        with its data at the first start, so a newly generated password does not work. The rule reports a chart's \
        workload that is not in the cluster yet, if the PVC is bound and the Secret is newer than the PVC. You need \
        `check` with `--cluster` or `--stored` for this, because the webhook has no permission to read Secrets.",
    example: Example(&[
        STORED,
        EBS_DRIVER,
        EBS_CLASS,
        BOUND_CLAIM,
        "  creationTimestamp: \"2026-03-01T09:00:00Z\"
---
apiVersion: v1
kind: Secret
metadata: {name: db, namespace: shop, creationTimestamp: \"2026-06-01T09:00:00Z\"} # bad
metadata: {name: db, namespace: shop, creationTimestamp: \"2026-03-01T09:00:00Z\"} # good
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db, namespace: shop, labels: {app.kubernetes.io/managed-by: Helm}}
spec:
  selector: {matchLabels: {app: db}}
",
        CONTAINER,
        POSTGRES,
        "        env: [{name: POSTGRES_PASSWORD, valueFrom: {secretKeyRef: {name: db, key: password}}}]\n",
        MOUNTS,
        MOUNTS_POSTGRES_DATA,
        USES_DATA,
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::OnlyAt(&[Stage::File], &Check::Workload(check))];

/// One install creates all its objects within this time.
const SAME_INSTALL_SECONDS: i64 = 600;

fn check(workload: &Workload, cx: &Context<'_>, out: &mut Findings<'_>) {
    let meta = &workload.metadata;
    if !meta.is_of_chart() || cx.before.is_some() || meta.creation_timestamp.is_some() {
        return;
    }
    for app in App::servers(workload, cx) {
        let volume = app.data_folder(cx).and_then(|path| workload.volume(&app.data_mount(path)?.volume));
        let Some((volume, name)) = volume.and_then(|it| Some((it, lasting_claim(workload, it)?))) else { continue };
        let claim = cx.cluster.claim(&meta.namespace, name).present().filter(|claim| claim.is_bound());
        let Some(claim_made) = claim.and_then(|claim| claim.metadata.created()) else { continue };
        let is_new = |variable: &&String| match app.container.variable(variable) {
            Some(VariableValue::FromSecret(secret)) => may_be_generated_after(claim_made, &meta.namespace, secret, cx),
            _ => false,
        };
        let Some(variable) = app.known.image.password_env.iter().find(is_new) else { continue };
        let message = format!(
            "{} reuses the existing PVC {}, and {variable} comes from a newer Secret. A database on that PVC keeps its \
             old password, so a newly generated one will be refused.",
            app.title(),
            text::quoted(name)
        );
        let fix =
            Fix::new("Give the chart the password of the earlier install, in its values or as an existing Secret.")
                .or("Or, to start empty and leave the old data where it is, install under another release name.");
        out.warn(workload.path_of(volume), message, fix).involving(ObjectRef::new(
            Kind::PersistentVolumeClaim,
            &meta.namespace,
            name,
        ));
    }
}

/// A Secret that a controller or a repository supplies has the same password each time.
fn may_be_generated_after(time: i64, namespace: &str, name: &str, cx: &Context<'_>) -> bool {
    cx.cluster.get::<KeyedData>(Kind::Secret, namespace, name).present().is_some_and(|secret| {
        let meta = &secret.metadata;
        meta.owner_references.is_empty()
            && meta.kustomization().is_none()
            && meta.created().is_none_or(|made| made > time.saturating_add(SAME_INSTALL_SECONDS))
    })
}
