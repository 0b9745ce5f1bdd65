use crate::catalogue::Inputs;
use crate::rules::prelude::*;
use crate::rules::shared::expansion::{NEW_CLAIM, class_of, lacks_resizer, may_be_bound, size_field};

pub static RULE: Rule = Rule {
    id: "resize-stalls",
    summary: "Kubernetes accepts a PVC's larger size, but nothing will grow the disk",
    severities: Severities::Warn,
    effect: Effect::ResizeStalls,
    traits: &[Trait::PlannedAsRow],
    explanation: "The StorageClass allows expansion, but the resize cannot happen. The driver or the type of PV does \
        not support expansion, the driver rejects the new size, or the class's Secret for expansion does not exist. \
        The PVC then keeps its old capacity. The webhook is not allowed to read Secrets, so only `check` and `doctor` \
        report a missing Secret.",
    example: Example(&[
        STORED,
        EBS_DRIVER,
        "apiVersion: v1
kind: PersistentVolume
metadata: {name: disk}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 10Gi}
  hostPath: {path: /srv/shop} # bad
  csi: {driver: ebs.csi.aws.com, volumeHandle: vol-0123456789abcdef0} # good
---
",
        EBS_CLASS,
        "allowVolumeExpansion: true\n",
        BOUND_CLAIM,
        CLAIM,
        GROWN,
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Update(when_grown), Check::AnyClaim(when_under_way)];

fn when_grown(update: &Update<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let Some((stored, new)) = update.of::<Claim>() else { return };
    let is_resized = stored.size().bytes() != new.size().bytes();
    let capacity = Some(stored.status.capacity()).filter(|size| size.bytes().is_some()).unwrap_or(stored.size());
    if is_resized && may_be_bound(stored) && capacity.is_below(new.size()) {
        check(stored, new, cx, out);
    }
}

fn when_under_way(resolved: &ResolvedClaim<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let claim = resolved.claim;
    if cx.before.is_none() && claim.is_bound() && claim.status.capacity().is_below(claim.size()) {
        check(claim, claim, cx, out);
    }
}

fn check(stored: &Claim, new: &Claim, cx: &Context<'_>, out: &mut Findings<'_>) {
    let Some(class) = class_of(stored, cx).present().filter(|class| class.allow_volume_expansion) else { return };
    let mut warn = |cause: String, fix: Fix| {
        let message = format!("The PVC will not reach {}: {cause}.", new.size());
        out.warn(size_field(), message, fix).involving(ObjectRef::class(class.name())).variant(cause);
    };
    if let Some(cause) = lacks_resizer(stored, new.size(), &class, cx) {
        return warn(cause, NEW_CLAIM.into());
    }
    let resolved = cx.resolve(&class);
    // The data source limits only the initial size.
    let mut grown = new.clone();
    (grown.spec.data_source, grown.spec.data_source_ref) = (None, None);
    if let Some(driver) = resolved.driver {
        let inputs = Inputs { claim: Some(&grown), ..resolved.inputs(driver) };
        for check in driver.claims.checks.iter().filter(|check| check.fires(&inputs) == Some(size_field())) {
            let cause = format!("with {}, {}", text::printable(resolved.provisioner()), check.problem);
            let undo = "Once stored, a request can be lowered only from Kubernetes 1.32, and not to the old size.";
            warn(cause, format!("{} {undo}", check.fix).into());
        }
    }
    let secret_for = |call| {
        let mut pairs = reserved::PAIRS.iter().filter(|pair| pair.call.is_none_or(|own| own == call));
        pairs.find_map(|pair| Some((pair.namespace.read(&class)?.1, pair.name.read(&class)?.1)))
    };
    let mut secrets: Vec<_> = ["controller-expand", "node-expand"].into_iter().filter_map(secret_for).collect();
    secrets.dedup();
    for (namespace, name) in secrets.into_iter().filter(|_| resolved.has_sidecar()) {
        if is_dns_label(namespace) && is_dns_subdomain(name) && cx.cluster.is_absent(Kind::Secret, namespace, name) {
            let secret = text::qualified(namespace, name);
            let cause = format!("the resizer needs the Secret {secret}, which does not exist");
            warn(cause, Fix::in_cluster("Create the Secret. The resize then continues by itself."));
        }
    }
}
