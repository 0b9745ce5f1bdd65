use crate::rules::prelude::*;
use crate::rules::shared::provisioner_names::{installed, is_variant, misspelt_driver};

pub static RULE: Rule = Rule {
    id: "volume-driver-not-installed",
    summary: "A hand-written PV names a CSI driver that is not installed",
    severities: Severities::Warn,
    effect: Effect::PodCannotStart,
    traits: &[],
    explanation: "No CSIDriver object has this name and no CSINode lists it, or the name is a likely typo for a known \
        driver. The PV still binds. The driver may be installed soon, so the webhook does not warn about a PV that \
        Helm creates.",
    example: Example(&[
        EBS_DRIVER,
        VOLUME,
        "  capacity: {storage: 10Gi}
  csi: {driver: ebs.csi.amazonaws.com, volumeHandle: vol-0123456789abcdef0} # bad
  csi: {driver: ebs.csi.aws.com, volumeHandle: vol-0123456789abcdef0} # good
",
    ]),
};

pub(super) const CHECKS: &[Check] =
    &[Check::Volume(check), Check::OnlyAt(&[Stage::Stored], &Check::Volume(check_migrated))];

fn check_migrated(volume: &Volume, cx: &Context<'_>, out: &mut Findings<'_>) {
    let Some(field) = volume.plugin() else { return };
    let migration = cx.catalogue.plugin_of_field(field).and_then(|plugin| plugin.migration.as_ref());
    if let Some(to) = migration.filter(|it| cx.version >= it.since && installed(&it.to, cx).is_absent()) {
        let message = format!(
            "From Kubernetes {}, the CSI driver {} serves {field} volumes. The driver is not installed, so no node \
            can mount this PV.",
            to.since,
            text::quoted(&to.to)
        );
        let driver = ObjectRef::new(Kind::CSIDriver, "", &to.to);
        out.warn(path!["spec", field], message, Fix::in_cluster("Install the driver.")).involving(driver);
    }
}

fn check(volume: &Volume, cx: &Context<'_>, out: &mut Findings<'_>) {
    let Some(name) = volume.csi_driver().filter(|name| !name.is_empty()) else { return };
    let (path, shown) = (path!["spec", "csi", "driver"], text::quoted(name));
    let driver = cx.catalogue.find(name);
    let is_catalogued = driver.is_some();
    if !is_catalogued && let Some(real) = misspelt_driver(name, cx) {
        let message = format!("No known driver is called {shown}.{}", text::did_you_mean(Some(real)));
        let fix = Fix::new(format!("Set driver: {real}")).suggesting([Edit::set(path.clone(), real)]);
        out.warn(path, message, fix);
        return;
    }
    let may_be_coming = cx.release_may_bring_more(&volume.metadata);
    if may_be_coming || driver.is_some_and(|driver| !driver.is_csi()) || !installed(name, cx).is_absent() {
        return;
    }
    let drivers = cx.cluster.for_advice().all(Kind::CSIDriver);
    let typo = text::near_miss(name, drivers.names()).filter(|_| !is_catalogued);
    let nearest = typo.or_else(|| drivers.names().find(|other| is_variant(other, name)));
    // A driver that we do not know may have no CSIDriver object, and then only the nodes can tell.
    if !is_catalogued && nearest.is_none() && cx.cluster.all(Kind::CSINode).objects().is_empty() {
        return;
    }
    let hint = text::did_you_mean(nearest);
    let fix = match text::listed(drivers.names()) {
        others if others.is_empty() => "Install the driver.".into(),
        others => format!("Install the driver, or name the one that serves this storage. Installed: {others}."),
    };
    let message = format!("The CSI driver {shown} is not installed, so the PV binds but no node can mount it.{hint}");
    out.warn(path, message, Fix::in_cluster(fix)).involving(ObjectRef::new(Kind::CSIDriver, "", name));
}
