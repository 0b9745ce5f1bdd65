//! Which driver provisions a StorageClass on a given Kubernetes version, and which parameters reach it.

use super::driver::{Driver, Migration, Requirement};
use super::parameter::{Fault, Parameter, Referent};
use super::predicate::{Inputs, Predicate};
use super::{Catalogue, reserved};
use crate::model::{Class, Severity, Version, text};

/// Until Kubernetes locks the CSI migration of an in-tree plugin on, a cluster can turn it on or off.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MigrationGates {
    Default,
    Flipped,
}

pub struct ResolvedClass<'a> {
    pub class: &'a Class,
    /// The driver that reads the parameters. `None`: not catalogued, or removed from Kubernetes.
    pub driver: Option<&'a Driver>,
    /// The in-tree plugin that the class names, when Kubernetes redirects it to `driver`.
    pub redirect: Option<(&'a Driver, &'a Migration)>,
    /// Whether values may still have placeholders.
    pub placeholders: bool,
}

/// A parameter whose value the driver does not read as it was meant.
pub struct BadParameter<'a> {
    pub key: &'a str,
    pub value: &'a str,
    pub spec: &'a Parameter,
    pub fault: Fault<'a>,
    pub severity: Severity,
}

impl<'a> ResolvedClass<'a> {
    pub fn new(class: &'a Class, catalogue: &'a Catalogue, version: Version, gates: MigrationGates) -> Self {
        let named = catalogue.find(&class.provisioner);
        let plugin = named.and_then(|driver| driver.in_tree.as_ref());
        let is_on =
            |to: &&Migration| version >= to.locked_since || (version >= to.since) == (gates == MigrationGates::Default);
        let migration = plugin.and_then(|plugin| plugin.migration.as_ref()).filter(is_on);
        let driver = match migration {
            Some(migration) => catalogue.find(&migration.to),
            None if plugin.and_then(|plugin| plugin.removed_in).is_some_and(|gone| version >= gone) => None,
            None => named,
        };
        Self { class, driver, redirect: named.zip(migration), placeholders: false }
    }

    /// The name that the driver runs under.
    pub fn provisioner(&self) -> &'a str {
        self.redirect.map_or(&self.class.provisioner, |(_, migration)| &migration.to)
    }

    pub fn inputs(&self, driver: &'a Driver) -> Inputs<'a> {
        let (class, placeholders) = (self.class, self.placeholders);
        Inputs { class, driver, claim: None, source_size: None, volume: None, placeholders }
    }

    /// Whether the CSI provisioner sidecar reads the class's reserved keys. We assume that an uncatalogued driver has
    /// the sidecar.
    pub fn has_sidecar(&self) -> bool {
        !self.drops_unknown_keys()
            && self.driver.map_or(!self.class.provisioner.starts_with("kubernetes.io/"), Driver::is_csi)
    }

    pub fn drops_unknown_keys(&self) -> bool {
        self.redirect.is_some_and(|(_, migration)| migration.drops_others)
    }

    /// Whether provisioning fails on this key, which the driver does not know.
    pub fn refuses_unknown(&self, key: &str) -> bool {
        self.driver.is_some_and(|driver| driver.refuses_unknown(key)) && !self.drops_unknown_keys()
    }

    /// The parameters that neither the sidecar nor in-tree translation consumes.
    pub fn driver_parameters(&self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let translated = self.redirect.map_or(&[][..], |(_, migration)| &migration.translates);
        let sidecar = self.has_sidecar();
        let parameters = self.class.parameters.iter().map(|(key, value)| (key.as_str(), value.as_str()));
        parameters.filter(move |(key, _)| {
            !(sidecar && key.starts_with(reserved::PREFIX)
                || translated.iter().any(|own| own.eq_ignore_ascii_case(key)))
        })
    }

    pub fn bad_parameters(&self) -> impl Iterator<Item = BadParameter<'a>> {
        self.driver_parameters().filter_map(|(key, value)| {
            let driver = self.driver.filter(|_| !self.drops_unknown_keys())?;
            let spec = driver.parameter(key)?;
            let (fault, severity) = spec.fault(value)?;
            let inputs = self.inputs(driver);
            let severity = self.cap(severity).min(Severity::deny_if(Predicate::none_is_met(&spec.warn_when, &inputs)));
            let is_checked =
                Predicate::none_is_met(&spec.unless, &inputs) && !(self.placeholders && text::is_placeholder(value));
            is_checked.then_some(BadParameter { key, value, spec, fault, severity })
        })
    }

    /// Each parameter value that refers to this kind of thing, with its key.
    pub fn references(&self, to: Referent) -> Vec<(&'a str, &'a str)> {
        let reader = self.redirect.map(|(plugin, _)| plugin).or(self.driver);
        reader.map(|driver| driver.references(&self.class.parameters, to)).unwrap_or_default()
    }

    /// Whether this is certainly the driver whose source the catalogue was compared with.
    pub fn is_confirmed(&self) -> bool {
        self.driver.is_none_or(|driver| !driver.unconfirmed && driver.is_named(self.provisioner()))
    }

    /// The highest severity that our knowledge of this driver justifies.
    pub fn cap(&self, severity: Severity) -> Severity {
        let certain = self.driver.is_none_or(|driver| driver.is_certain(&self.inputs(driver)));
        severity.min(Severity::deny_if(certain && self.is_confirmed()))
    }

    pub fn severity_of(&self, requirement: &Requirement) -> Severity {
        if requirement.certain && self.is_confirmed() {
            requirement.severity()
        } else {
            self.cap(requirement.severity())
        }
    }

    /// A class with no parameters for a driver that needs some can only be meant for static PVs.
    pub fn is_bare(&self) -> bool {
        self.driver_parameters().next().is_none()
    }

    /// Whether nothing will ever provision a PV for the class.
    pub fn never_provisions(&self) -> bool {
        self.driver.map_or(self.class.provisioner.starts_with("kubernetes.io/"), |driver| {
            driver.in_tree.as_ref().is_some_and(|plugin| plugin.static_only)
                || (self.is_bare() && driver.parameters.values().any(|parameter| parameter.required))
        })
    }
}
