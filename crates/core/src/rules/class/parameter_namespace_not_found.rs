use crate::catalogue::Referent;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "parameter-namespace-not-found",
    summary: "A parameter names a namespace that does not exist",
    severities: Severities::Warn,
    effect: Effect::ClaimPending,
    traits: &[],
    explanation: "Some provisioners look for their server or their credentials in a namespace that the StorageClass \
        names. This is a warning because the namespace may be created later.",
    example: Example(&[
        "{apiVersion: v1, kind: Namespace, metadata: {name: storage}}
---
{apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: file.csi.azure.com}}
---
",
        BARE_CLASS,
        "provisioner: file.csi.azure.com
parameters:
  secretNamespace: stroage # bad
  secretNamespace: storage # good
",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Class(check)];

fn check(resolved: &ResolvedClass<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    for (key, name) in resolved.references(Referent::Namespace) {
        if is_dns_label(name) && cx.cluster.is_absent(Kind::Namespace, "", name) {
            let hint = cx.cluster.likely_match(Kind::Namespace, "", name);
            out.warn(
                FieldPath::parameter(key),
                format!("The namespace {} in {} does not exist.{hint}", text::quoted(name), text::printable(key)),
                "Correct the name, or create the namespace and what the driver looks for in it.",
            )
            .involving(ObjectRef::new(Kind::Namespace, "", name));
        }
    }
}
