use crate::catalogue::{Capability, Inputs, Releases};
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "driver-refuses-claim",
    summary: "The driver of the StorageClass rejects the PVC's access mode, volume mode, size or source",
    severities: Severities::DenyOrWarn,
    effect: Effect::ClaimPending,
    traits: &[],
    explanation: "The PVC is denied if nothing else could serve it. It is not reported if a static PV, a volume \
        populator or a VolumeAttributesClass could serve it. It is a warning if the result depends on a driver \
        setting, the driver's release or the storage backend. It is also a warning if the cluster's PVs are not \
        known, as in `check` without `--cluster` or `--whole-cluster`.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        DEFAULT,
        CLAIM,
        "  resources: {requests: {storage: 10Gi}}
  accessModes: [ReadWriteMany] # bad
  accessModes: [ReadWriteOnce] # good
",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Claim(check)];

struct Refusal<'a> {
    severity: Severity,
    releases: Option<Releases<'a>>,
    path: FieldPath,
    problem: String,
    fix: String,
}

impl Refusal<'_> {
    fn by_every_release(path: FieldPath, problem: String, fix: String) -> Self {
        Self { severity: Severity::Deny, releases: None, path, problem, fix }
    }
}

fn check(resolved: &ResolvedClaim<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let Some(class) = resolved.provisioning(cx) else { return };
    let Some(driver) = class.driver else { return };
    let claim = resolved.claim;
    let cloned = cloned_volume(claim, cx);
    let inputs =
        Inputs { claim: Some(claim), source_size: cloned.as_deref().map(Volume::capacity), ..class.inputs(driver) };
    let checked = driver.claims.checks.iter().filter_map(|check| {
        let path = check.fires(&inputs)?;
        let (problem, fix) = (check.problem.clone(), check.fix.clone());
        Some(Refusal { severity: class.severity_of(check), releases: check.releases(), path, problem, fix })
    });
    let lacking = driver.claims.unsupported.iter().filter_map(|capability| lacks(*capability, claim));
    let certain = Severity::deny_if(class.is_confirmed());
    let general =
        refused_mode(claim, driver).into_iter().chain(lacking).map(|refusal| Refusal { severity: certain, ..refusal });
    let refusals: Vec<_> = general.chain(checked).collect();
    if refusals.is_empty() {
        return;
    }
    let name = class.class.name();
    let Some(most) = matching_volume(claim, name, cx).severity_without() else { return };
    for Refusal { severity, releases, path, problem, fix } in refusals {
        let outcome = if severity > most { " Only a static PV could serve it." } else { "" };
        let releases = releases.map(|releases| format!(" {releases}")).unwrap_or_default();
        let (shown, driver) = (text::quoted(name), text::printable(class.provisioner()));
        let request = if path.keys().next_back() == Some("storage") {
            format!(" The request is {}.", claim.size())
        } else {
            String::new()
        };
        let message = format!("With the class {shown} ({driver}{releases}), {problem}.{request}{outcome}");
        out.add(severity.min(most), path, message, fix).involving(ObjectRef::class(name)).variant(problem);
    }
}

/// A clone's size is measured against its source's PV, which may be larger than the source asked for.
fn cloned_volume(claim: &Claim, cx: &Context<'_>) -> Option<std::sync::Arc<Volume>> {
    let (_, source) =
        claim.source().filter(|(_, source)| source.origin() == Origin::Clone && source.namespace.is_none())?;
    let original = cx.cluster.claim(&claim.metadata.namespace, &source.name).present()?;
    Some(&original.spec.volume_name).filter(|name| !name.is_empty()).and_then(|name| cx.cluster.volume(name).present())
}

fn lacks(capability: Capability, claim: &Claim) -> Option<Refusal<'static>> {
    let source = |origin| claim.source().filter(|(_, source)| source.origin() == origin).map(|(field, _)| field);
    let copy = "Use a class whose driver supports this, or create an empty PVC and copy the data in with a Job.";
    let (field, fix) = match capability {
        Capability::Snapshot => (source(Origin::Snapshot)?, copy),
        Capability::Clone => (source(Origin::Clone)?, copy),
        Capability::Resize => return None,
        Capability::AttributesClass => {
            claim.attributes_class().map(|_| ("volumeAttributesClassName", "Remove volumeAttributesClassName."))?
        }
    };
    Some(Refusal::by_every_release(
        path!["spec", field],
        format!("the driver cannot {}", capability.action()),
        fix.into(),
    ))
}

fn refused_mode(claim: &Claim, driver: &Driver) -> Option<Refusal<'static>> {
    let volume_mode = claim.volume_mode();
    let served = driver.claims.modes(volume_mode)?;
    if served.is_empty() {
        return Some(Refusal::by_every_release(
            path!["spec", "volumeMode"],
            format!("volumeMode {volume_mode} cannot be provisioned"),
            "Use the other volumeMode, or a class of another driver.".into(),
        ));
    }
    let refused = claim.spec.access_modes.iter().find(|mode| driver.claims.refuses(volume_mode, mode))?;
    let served: Vec<_> = served.iter().map(|mode| mode.name()).collect();
    let sharing = if served.contains(&"ReadWriteMany") { "" } else { ", or a class of a shared-filesystem driver" };
    Some(Refusal::by_every_release(
        path!["spec", "accessModes"],
        format!("{refused} cannot be provisioned with volumeMode {volume_mode}"),
        format!("Use {}{sharing}.", served.join(" or ")),
    ))
}
