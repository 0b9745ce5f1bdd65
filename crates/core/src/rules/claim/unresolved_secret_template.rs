use crate::rules::prelude::*;
use crate::rules::shared::secret_template::{annotation_key, claim_token, expand};

pub static RULE: Rule = Rule {
    id: "unresolved-secret-template",
    summary: "The StorageClass takes a Secret's name from an annotation that the PVC does not have",
    severities: Severities::Warn,
    effect: Effect::ClaimPending,
    traits: &[],
    explanation: "Before the provisioner creates a PV, it resolves every Secret name in the class, including the \
        Secrets for mounting and resizing. Provisioning fails until the PVC has the annotation and its value gives a \
        valid name.",
    example: Example(&[
        EBS_DRIVER,
        "{apiVersion: v1, kind: Secret, metadata: {name: login, namespace: shop}}\n---\n",
        EBS_CLASS,
        DEFAULT,
        "parameters:
  csi.storage.k8s.io/node-publish-secret-name: ${pvc.annotations['example.com/key']}
  csi.storage.k8s.io/node-publish-secret-namespace: ${pvc.namespace}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
  namespace: shop
  annotations: {example.com/key: login} # good
spec:
",
        TEN_GI,
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Claim(check)];

fn check(resolved: &ResolvedClaim<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let Some(class) = resolved.provisioning(cx).filter(ResolvedClass::has_sidecar) else { return };
    let pairs = reserved::PAIRS.iter().filter(|pair| pair.is_read(class.class));
    let templates = pairs.filter_map(|pair| pair.name.read(class.class)).map(|(_, template)| template);
    let templates =
        templates.filter(|template| template.contains("${pvc.annotations") && !cx.value(template).is_unknown());
    let problems: BTreeSet<_> = templates.filter_map(|template| problem(template, resolved, cx)).collect();
    if problems.is_empty() || matching_volume(resolved.claim, class.class.name(), cx).present().is_some() {
        return;
    }
    for (key, problem) in problems {
        let (name, quoted_key) = (text::quoted(class.class.name()), text::quoted(key));
        out.warn(
            path!["metadata", "annotations", key.to_owned()],
            format!(
                "The class {name} takes a Secret's name from the annotation {quoted_key}, {problem}, so the PVC \
                stays Pending."
            ),
            "Set that annotation on the PVC to the name of the Secret.",
        )
        .involving(ObjectRef::class(class.class.name()));
    }
}

/// The annotation's key, and what is wrong with it.
fn problem<'t>(template: &'t str, resolved: &ResolvedClaim<'_>, cx: &Context<'_>) -> Option<(&'t str, &'static str)> {
    // Kubernetes and Helm add annotations of their own, and the other tokens always give a part of a name.
    let is_given = |key: &str| key.contains("kubernetes.io/") || key.starts_with("meta.helm.sh/");
    let value =
        |token: &str| claim_token(token, resolved).or(annotation_key(token).is_none_or(is_given).then_some("x"));
    match expand(template, value) {
        Err(token) => Some((annotation_key(token)?, "which the PVC does not have")),
        Ok(name) if is_dns_subdomain(&name) || cx.value(&name).is_unknown() => None,
        Ok(_) => Some((template.split(['{', '}']).find_map(annotation_key)?, "whose value does not give a valid name")),
    }
}
