//! The format of a driver file. docs/configuration.md describes it for users.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::parameter::{Parameter, Referent, go_boolean};
use super::placement::Placement;
use super::predicate::{Inputs, Pattern, Predicate, ReadsParameters};
use super::releases::Releases;
use crate::model::{Class, FieldPath, Severity, Version};

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Driver {
    /// The class's `provisioner`.
    pub name: String,
    /// The newest release of the driver that the file describes.
    #[serde(default)]
    pub version: String,
    /// The repositories or manuals that were read, each at `version` unless it ends in `@` and another revision.
    #[serde(default)]
    pub source: Vec<String>,
    /// The oldest release that the file's denials were compared with.
    pub oldest: Option<String>,
    /// Also matches `<prefix>.<name>`.
    #[serde(default)]
    pub any_prefix: bool,
    /// Other names that its chart or its users give it. Another driver could use the same name, so we never deny for
    /// these names.
    #[serde(default)]
    also_named: Vec<Pattern>,
    /// Not a CSI driver: it has no CSIDriver object and does not read `csi.storage.k8s.io/*`.
    #[serde(default)]
    not_csi: bool,
    /// Known from documentation alone, so nothing here denies.
    #[serde(default)]
    pub unconfirmed: bool,
    #[serde(default)]
    pub unknown_keys: UnknownKeys,
    /// Keys match in any letter case.
    #[serde(default)]
    pub any_case_keys: bool,
    #[serde(default)]
    pub parameters: BTreeMap<String, Parameter>,
    /// Keys that look plausible and are known to be refused.
    #[serde(default)]
    pub refused_keys: Vec<String>,
    /// With `unknownKeys: refused`, only the unknown keys that match are refused.
    refuses_only: Option<Pattern>,
    /// Keys that look plausible and are known to have no effect.
    #[serde(default)]
    pub ignored_keys: Vec<IgnoredKeys>,
    /// When any of these is met, the driver takes a code path whose keys and values we do not know.
    #[serde(default)]
    uncertain_when: Vec<Predicate>,
    #[serde(default)]
    pub checks: Vec<Requirement>,
    #[serde(default)]
    pub claims: Claims,
    /// Like `claims`, but for hand-written PVs.
    #[serde(default)]
    pub volumes: Claims,
    /// What its node plugin may give the kernel to mount.
    #[serde(default)]
    mounts: Vec<Mount>,
    /// What it formats a new disk with. Only for a driver that then leaves the disk as `mkfs` made it.
    pub default_filesystem: Option<String>,
    #[serde(default)]
    pub placement: Placement,
    pub in_tree: Option<InTree>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum UnknownKeys {
    #[default]
    Ignored,
    Refused,
}

/// Settings that the driver takes from somewhere else than the class's parameters.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct IgnoredKeys {
    /// In any letter case.
    pub keys: Vec<String>,
    /// Completes "the driver does not read the key, so".
    pub result: String,
    pub fix: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mount {
    /// A block device, formatted as the class or the volume says.
    Disk,
    Nfs,
    Cifs,
    Ceph,
    Lustre,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Claims {
    /// The access modes served in each volume mode. Left out: all of them.
    pub filesystem: Option<Vec<AccessMode>>,
    pub block: Option<Vec<AccessMode>>,
    /// The features that no release of the driver supports.
    pub unsupported: Vec<Capability>,
    pub checks: Vec<Requirement>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[expect(clippy::enum_variant_names, reason = "these are Kubernetes' names")]
pub enum AccessMode {
    /// Includes ReadWriteOncePod, which the provisioner sidecar presents the same way.
    ReadWriteOnce,
    ReadOnlyMany,
    ReadWriteMany,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Capability {
    Snapshot,
    Clone,
    AttributesClass,
    Resize,
}

impl Capability {
    /// Completes "the driver cannot".
    pub fn action(self) -> &'static str {
        match self {
            Self::Snapshot => "restore snapshots",
            Self::Clone => "clone PVCs",
            Self::AttributesClass => "apply a VolumeAttributesClass",
            Self::Resize => "grow volumes",
        }
    }
}

impl AccessMode {
    pub fn name(self) -> &'static str {
        match self {
            Self::ReadWriteOnce => "ReadWriteOnce",
            Self::ReadOnlyMany => "ReadOnlyMany",
            Self::ReadWriteMany => "ReadWriteMany",
        }
    }
}

impl Claims {
    pub fn modes(&self, volume_mode: &str) -> Option<&[AccessMode]> {
        match volume_mode {
            "Filesystem" => self.filesystem.as_deref(),
            "Block" => self.block.as_deref(),
            _ => None,
        }
    }

    pub fn refuses(&self, volume_mode: &str, access_mode: &str) -> bool {
        let mode = access_mode.strip_suffix("Pod").unwrap_or(access_mode);
        ["ReadWriteOnce", "ReadOnlyMany", "ReadWriteMany"].contains(&mode)
            && self.modes(volume_mode).is_some_and(|served| served.iter().all(|own| own.name() != mode))
    }
}

/// A rule across keys: it fires when all of `when` are met and none of `unless` is.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Requirement {
    when: Vec<Predicate>,
    #[serde(default)]
    unless: Vec<Predicate>,
    #[serde(default)]
    verdict: Severity,
    since: Option<String>,
    until: Option<String>,
    /// Applies on the code paths of `uncertainWhen` too.
    #[serde(default)]
    pub certain: bool,
    pub problem: String,
    pub fix: String,
}

impl Requirement {
    /// The field to point at, which is that of the first condition, if the check certainly fires.
    pub fn fires(&self, inputs: &Inputs<'_>) -> Option<FieldPath> {
        // Backwards, as the later conditions are about the class and rule most checks out cheaply.
        let fires = self.when.iter().rev().all(|condition| condition.is_met(inputs) == Some(true))
            && Predicate::none_is_met(&self.unless, inputs);
        self.when.first().filter(|_| fires).map(|condition| condition.path(inputs))
    }

    /// The releases that refuse this, if not all do.
    pub fn releases(&self) -> Option<Releases<'_>> {
        Releases::new(&self.since, &self.until)
    }

    pub fn severity(&self) -> Severity {
        self.verdict.min(Severity::deny_if(self.releases().is_none()))
    }

    fn conditions(&self) -> impl Iterator<Item = &Predicate> {
        self.when.iter().chain(&self.unless)
    }
}

/// The history of a `kubernetes.io/` plugin.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct InTree {
    /// The release from which Kubernetes has neither the plugin nor a redirection to a CSI driver.
    pub removed_in: Option<Version>,
    /// The field of a PersistentVolume that uses the plugin.
    pub volume_field: Option<String>,
    /// It never had a provisioner, so it only labels static PVs.
    pub static_only: bool,
    pub migration: Option<Migration>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Migration {
    pub to: String,
    /// On by default from this release.
    pub since: Version,
    /// Cannot be turned off from this release.
    pub locked_since: Version,
    /// Keys that translation handles itself. The other keys go to the CSI driver.
    #[serde(default)]
    pub translates: Vec<String>,
    /// Translation drops the other keys instead.
    #[serde(default)]
    pub drops_others: bool,
    #[serde(default)]
    pub checks: Vec<Requirement>,
}

impl ReadsParameters for Driver {
    fn reads(&self, written: &str, key: &str) -> bool {
        // Most keys are ruled out before the lookup.
        written.get(..key.len()).is_some_and(|start| start.eq_ignore_ascii_case(key))
            && self.reads_as(written, key, self.parameters.get(key))
    }

    fn read_boolean(&self, key: &str, value: &str) -> Option<bool> {
        self.parameters.get(key).and_then(|spec| spec.switch(value)).or_else(|| go_boolean(&value.to_ascii_lowercase()))
    }
}

impl Driver {
    pub fn is_csi(&self) -> bool {
        !self.not_csi && self.in_tree.is_none()
    }

    pub(super) fn is_named(&self, provisioner: &str) -> bool {
        let prefix = provisioner.strip_suffix(&self.name);
        prefix.is_some_and(|prefix| prefix.is_empty() || (self.any_prefix && prefix.ends_with('.')))
    }

    pub(super) fn is_also_named(&self, provisioner: &str) -> bool {
        self.also_named.iter().any(|pattern| pattern.0.is_match(provisioner))
    }

    pub fn other_names(&self) -> impl Iterator<Item = &str> {
        self.also_named.iter().map(|pattern| pattern.0.as_str())
    }

    /// Empty if it is not known. What is attached, and cannot be shared as a filesystem, is a disk.
    pub fn mounts(&self) -> &[Mount] {
        let is_disk = self.placement.attaches == Some(true) && self.claims.refuses("Filesystem", "ReadWriteMany");
        if self.mounts.is_empty() && is_disk { &[Mount::Disk] } else { &self.mounts }
    }

    /// Each value that refers to this kind of thing in a class's parameters or a PV's attributes, with its key.
    pub fn references<'v>(&self, values: &'v BTreeMap<String, String>, to: Referent) -> Vec<(&'v str, &'v str)> {
        let names = values.iter().filter_map(|(key, value)| {
            let is_list = self.parameter(key).filter(|spec| spec.refers_to == Some(to))?.list;
            Some(value.split(move |c| is_list && c == ',').map(|name| (key.as_str(), name.trim())))
        });
        names.flatten().collect()
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> + Clone {
        self.parameters.keys().map(String::as_str)
    }

    pub(super) fn refuses_unknown(&self, key: &str) -> bool {
        self.unknown_keys == UnknownKeys::Refused && self.refuses_only.as_ref().is_none_or(|only| only.0.is_match(key))
    }

    pub fn ignoring(&self, key: &str) -> Option<&IgnoredKeys> {
        self.ignored_keys.iter().find(|ignored| ignored.keys.iter().any(|own| own.eq_ignore_ascii_case(key)))
    }

    /// Whether the class has the parameter, in any spelling that the driver reads.
    pub fn is_set(&self, key: &str, class: &Class) -> bool {
        class.parameters.keys().any(|written| self.reads(written, key))
    }

    /// The catalogue's entry for a key as the user wrote it.
    pub fn parameter(&self, written: &str) -> Option<&Parameter> {
        let in_another_form = || self.parameters.iter().find(|(key, spec)| self.reads_as(written, key, Some(spec)));
        self.parameters.get(written).or_else(|| in_another_form().map(|(_, spec)| spec))
    }

    fn reads_as(&self, written: &str, key: &str, spec: Option<&Parameter>) -> bool {
        match spec {
            Some(spec) if spec.prefix => written.starts_with(key),
            Some(spec) if spec.exact_key => written == key,
            _ if self.any_case_keys || spec.is_some_and(|spec| spec.any_case_key) => written.eq_ignore_ascii_case(key),
            _ => written == key,
        }
    }

    pub(super) fn is_certain(&self, inputs: &Inputs<'_>) -> bool {
        Predicate::none_is_met(&self.uncertain_when, inputs)
    }

    /// Catches the typos that would make a check never fire.
    pub fn validate(&self) -> Result<(), String> {
        let migrated = self.in_tree.iter().flat_map(|plugin| &plugin.migration).flat_map(|migration| &migration.checks);
        let class_checks = self.checks.iter().chain(migrated);
        if class_checks.clone().flat_map(Requirement::conditions).any(Predicate::reads_claim) {
            return Err("a check that reads `claim.` fields belongs under `claims.checks`".into());
        }
        if !self.claims.checks.iter().all(|check| check.when.first().is_some_and(Predicate::reads_claim)) {
            return Err("a check under `claims.checks` must start with a condition on the PVC".into());
        }
        let checks = class_checks.chain(&self.claims.checks);
        let on_volumes = self.volumes.checks.iter().flat_map(Requirement::conditions);
        if checks.clone().flat_map(Requirement::conditions).any(Predicate::reads_volume)
            || !on_volumes.chain(&self.placement.pod_annotations_unless).all(Predicate::reads_volume)
        {
            return Err("`volumes.checks` and `podAnnotationsUnless` may read only `volume.` fields, and no other \
                check may read these fields"
                .into());
        }
        if let Some(check) = checks.clone().chain(&self.volumes.checks).find(|check| check.when.is_empty()) {
            return Err(format!("the check {:?} has no `when`", check.problem));
        }
        let exemptions =
            self.parameters.values().flat_map(|parameter| parameter.unless.iter().chain(&parameter.warn_when));
        let conditions = checks
            .flat_map(Requirement::conditions)
            .chain(&self.uncertain_when)
            .chain(exemptions)
            .chain(self.placement.conditions());
        match conditions.flat_map(Predicate::keys).find(|key| !self.parameters.contains_key(*key)) {
            Some(key) => Err(format!("a condition names {key:?}, which is not under `parameters`")),
            None => {
                self.parameters.iter().try_for_each(|(key, spec)| spec.validate().map_err(|e| format!("{key}: {e}")))
            }
        }
    }
}
