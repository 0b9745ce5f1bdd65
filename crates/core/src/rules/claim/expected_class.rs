use crate::rules::prelude::*;
use crate::rules::shared::class_advice::missing_class;

pub static RULE: Rule = Rule {
    id: "expected-class",
    summary: "The PVC uses the webhook's `--expected-class`, which does not exist yet",
    severities: Severities::Warn,
    effect: Effect::ClaimPending,
    traits: &[],
    explanation: "While there is no default StorageClass, the webhook gives the class in `--expected-class` to PVCs \
        that name no class. These PVCs bind once the class is created, on every Kubernetes version. Only the webhook \
        reports this.",
    example: Example(&[
        "# storage-gate serve --expected-class gp3\n",
        EBS_DRIVER,
        "apiVersion: storage.k8s.io/v1 # good
kind: StorageClass # good
provisioner: ebs.csi.aws.com # good
metadata: {name: gp3} # good
",
        CLAIM,
        TEN_GI,
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Claim(check)];

fn check(resolved: &ResolvedClaim<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    if let Some(name) = missing_class(resolved, cx).filter(|name| Some(*name) == cx.expected_class) {
        report(name, out);
    }
}

pub fn report(name: &str, out: &mut Findings<'_>) {
    out.warn(
        path!["spec", "storageClassName"],
        format!("The PVC gets the expected class {}, and stays Pending until that class exists.", text::quoted(name)),
        Fix::in_cluster("Install the storage that creates this class, and make the class the default."),
    )
    .involving(ObjectRef::class(name));
}
