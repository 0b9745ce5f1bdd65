use super::difference;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "class-change-refused",
    summary: "Kubernetes rejects this change to a stored StorageClass",
    severities: Severities::Deny,
    effect: Effect::ApplyFails,
    traits: &[Trait::RefusedAsInvalid, Trait::Fixable("an empty `parameters` that the stored class does not have")],
    explanation: "You cannot change the `parameters`, `provisioner`, `reclaimPolicy` or `volumeBindingMode` of a \
        stored class. Its metadata, `allowVolumeExpansion`, `mountOptions` and `allowedTopologies` may change.",
    example: Example(&[
        STORED,
        EBS_DRIVER,
        EBS_CLASS,
        "---\n",
        EBS_CLASS,
        "reclaimPolicy: Retain # bad\nreclaimPolicy: Delete # good\n",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Update(check)];

const FIX: &str = "Give the changed class another name, or delete the stored one and apply again. Either way, \
    existing PVs keep their data and their old settings. Do not change the class name in existing PVCs or claim \
    templates.";

fn check(update: &Update<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    if update.new.kind != Kind::StorageClass {
        return;
    }
    for field in Class::IMMUTABLE_FIELDS {
        let differences = difference::in_field(update, path![field], cx);
        if let Some((path, message)) = difference::refusal(&differences, Kind::StorageClass) {
            out.deny(path, message, FIX);
        }
    }
    // The API server drops the empty map before it calls a webhook, so only `check` sees this.
    if update.stored_json["parameters"].is_null() && update.new_json["parameters"] == serde_json::json!({}) {
        let message = "The stored class has no parameters, and Kubernetes refuses even an empty map as a change.";
        let fix = Fix::new("Leave parameters out.").safely([Edit::Remove { path: path!["parameters"] }]);
        out.deny(path!["parameters"], message, fix);
    }
}
