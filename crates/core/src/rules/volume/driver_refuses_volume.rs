use crate::catalogue::Inputs;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "driver-refuses-volume",
    summary: "The driver rejects an access mode, handle or attribute of a hand-written PV",
    severities: Severities::Warn,
    effect: Effect::PodCannotStart,
    traits: &[],
    explanation: "Kubernetes binds a hand-written PersistentVolume without asking its driver, so the mistake shows \
        only when a pod waits for the PV. You cannot change `spec.csi` afterwards. Define a second PV, and do not \
        delete the first PV until its reclaim policy is `Retain`.",
    example: Example(&[
        EBS_DRIVER,
        VOLUME,
        "  capacity: {storage: 10Gi}
  csi:
    driver: ebs.csi.aws.com
    volumeHandle: aws://eu-west-1a/vol-0123456789abcdef0 # bad
    volumeHandle: vol-0123456789abcdef0 # good
",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Volume(check)];

fn check(volume: &Volume, cx: &Context<'_>, out: &mut Findings<'_>) {
    let Some((name, driver)) = volume.csi_driver().and_then(|name| Some((name, cx.catalogue.find(name)?))) else {
        return;
    };
    let name = text::printable(name);
    if let Some((path, problem, fix)) = refused_mode(volume, driver, cx) {
        out.warn(path, format!("With {name}, {problem}."), fix);
    }
    let inputs = Inputs::of_volume(volume, driver, cx.is_as_written());
    for check in &driver.volumes.checks {
        let Some(path) = check.fires(&inputs) else { continue };
        let releases = check.releases().map(|releases| format!(" {releases}")).unwrap_or_default();
        out.warn(path, format!("With {name}{releases}, {}.", check.problem), &check.fix).variant(&check.problem);
    }
}

fn refused_mode(volume: &Volume, driver: &Driver, cx: &Context<'_>) -> Option<(FieldPath, String, String)> {
    let (volume_mode, modes) = (volume.volume_mode(), &volume.spec.access_modes);
    let served = driver.volumes.modes(volume_mode);
    if served.is_some_and(<[_]>::is_empty) {
        let problem = format!("a PV with volumeMode {volume_mode} binds but cannot be used");
        return Some((path!["spec", "volumeMode"], problem, "Use the other volumeMode.".into()));
    }
    // The kubelet tells the driver the first mode. The attacher tells it the widest.
    let attaches = attaches(volume, driver, cx);
    let listed = |mode: &'static str| modes.iter().any(|own| own == mode).then_some(mode);
    let widest = listed("ReadWriteMany").or(listed("ReadOnlyMany")).filter(|_| attaches);
    let mut told = widest.into_iter().chain(modes.first().map(String::as_str));
    let (problem, fix) = if let Some(refused) = told.find(|mode| driver.volumes.refuses(volume_mode, mode)) {
        let served: Vec<_> = served?.iter().map(|mode| mode.name()).collect();
        let reading = if refused == "ReadOnlyMany" { ", and mount it with readOnly: true" } else { "" };
        (
            format!("a {refused} PV with volumeMode {volume_mode} binds but its pods do not start"),
            format!("Use {} here and in the PVC{reading}.", served.join(" or ")),
        )
    } else if widest == Some("ReadOnlyMany") && listed("ReadWriteOnce").is_some() {
        ("a PV that lists both ReadOnlyMany and ReadWriteOnce is never attached".into(), "Keep one of them.".into())
    } else {
        return None;
    };
    Some((path!["spec", "accessModes"], problem, fix))
}

fn attaches(volume: &Volume, driver: &Driver, cx: &Context<'_>) -> bool {
    let object = cx.cluster.get::<CsiDriver>(Kind::CSIDriver, "", volume.csi_driver().unwrap_or_default()).present();
    object.and_then(|object| object.spec.attach_required).or(driver.placement.attaches) == Some(true)
}
