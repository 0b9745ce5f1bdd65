//! What we know about storage drivers, charts, operators and images. The knowledge is data, in the YAML files beside
//! this one.

mod chart_versions;
mod conventions;
mod driver;
mod image;
mod known_chart;
mod known_images;
mod parameter;
mod placement;
mod predicate;
mod releases;
pub mod reserved;
mod resolved_class;
mod template;
mod user_values;
mod volume_field;

use std::collections::{BTreeMap, HashMap};
use std::sync::OnceLock;

use anyhow::anyhow;
use serde::de::DeserializeOwned;

pub use conventions::CONVENTIONS;
pub use driver::{Capability, Claims, Driver, InTree, Mount, Requirement, UnknownKeys};
pub use image::{Holds, Image, TaggedImage};
pub use known_chart::{BringsCrds, KnownChart, KnownCharts};
pub use known_images::KnownImages;
pub use parameter::{Fault, Parameter, Referent};
pub use placement::{Placement, Reach, UnfitNodes};
pub use predicate::Inputs;
pub use releases::Releases;
pub use resolved_class::{BadParameter, MigrationGates, ResolvedClass};
pub use template::{OperatorClaims, PredictedObject, Template, generated_key};
pub use user_values::UserValues;

use crate::model::Version;

const BUILT_IN: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/drivers.rs"));
const BUILT_IN_CHARTS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/makers.rs"));
const BUILT_IN_IMAGES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/images.rs"));

pub struct Catalogue {
    pub charts: KnownCharts,
    pub images: KnownImages,
    drivers: BTreeMap<String, Driver>,
    /// For each lower-cased key, a driver that takes it.
    owners: OnceLock<HashMap<String, String>>,
    /// From this version no CSI migration can be turned on or off.
    migrations_locked_since: Option<Version>,
}

fn built_in<T: DeserializeOwned>(noun: &str, files: &[(&str, &str)]) -> anyhow::Result<Vec<T>> {
    let read = |(file, text): &(&str, &str)| {
        serde_json::from_str(text).map_err(|error| anyhow!("built-in {noun} {file}: {error}"))
    };
    files.iter().map(read).collect()
}

impl Catalogue {
    /// The built-in drivers and the user's, which replace any of the same name.
    pub fn with(custom: Vec<Driver>) -> anyhow::Result<Self> {
        let mut drivers = BTreeMap::new();
        for driver in built_in("driver", BUILT_IN)?.into_iter().chain(custom) {
            drivers.insert(driver.name.clone(), driver);
        }
        let migrations = drivers.values().filter_map(|driver| driver.in_tree.as_ref()?.migration.as_ref());
        let migrations_locked_since = migrations.map(|migration| migration.locked_since).max();
        let (mut charts, mut images) = (KnownCharts::default(), KnownImages::default());
        charts.add(built_in("maker", BUILT_IN_CHARTS)?);
        images.add(built_in("image", BUILT_IN_IMAGES)?);
        Ok(Self { charts, images, drivers, owners: OnceLock::new(), migrations_locked_since })
    }

    /// The history of the in-tree plugin that serves this field of a volume, such as `rbd`.
    pub fn plugin_of_field(&self, field: &str) -> Option<&InTree> {
        let mut plugins = self.drivers().filter_map(|driver| driver.in_tree.as_ref());
        plugins.find(|plugin| plugin.volume_field.as_deref() == Some(field))
    }

    pub fn drivers(&self) -> impl Iterator<Item = &Driver> + Clone {
        self.drivers.values()
    }

    pub fn find(&self, provisioner: &str) -> Option<&Driver> {
        (self.drivers.get(provisioner))
            .or_else(|| self.drivers().find(|driver| driver.is_named(provisioner)))
            .or_else(|| self.drivers().find(|driver| driver.is_also_named(provisioner)))
    }

    /// Whether a cluster of this version can still turn some plugin's CSI migration on or off.
    pub fn has_optional_migration(&self, version: Version) -> bool {
        self.migrations_locked_since.is_some_and(|locked| version < locked)
    }

    /// Whether some driver needs this annotation on a pod.
    pub fn reads_pod_annotation(&self, key: &str) -> bool {
        self.drivers().any(|driver| driver.placement.pod_annotations.contains_key(key))
    }

    /// A driver that takes this key.
    pub fn owner_of(&self, key: &str) -> Option<&str> {
        let owners = self.owners.get_or_init(|| {
            let mut owners = HashMap::new();
            let (in_tree, others): (Vec<_>, Vec<_>) = self.drivers().partition(|driver| driver.in_tree.is_some());
            for driver in others.into_iter().chain(in_tree) {
                for key in driver.keys() {
                    owners.entry(key.to_ascii_lowercase()).or_insert_with(|| driver.name.clone());
                }
            }
            owners
        });
        owners.get(&key.to_ascii_lowercase()).map(String::as_str)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_file_is_valid_and_named_after_its_driver() {
        let catalogue = Catalogue::with(Vec::new()).unwrap();
        let expected: Vec<_> = catalogue.drivers().map(|driver| driver.name.replace('/', "-") + ".yaml").collect();
        for (file, _) in BUILT_IN {
            assert!(expected.iter().any(|name| name == file), "{file} describes a driver of another name");
        }
        assert_eq!(expected.len(), BUILT_IN.len());
        for driver in catalogue.drivers() {
            assert_eq!(driver.validate(), Ok(()), "{}", driver.name);
            assert!(!driver.version.is_empty(), "{} does not say which version it describes", driver.name);
            assert!(!driver.source.is_empty(), "{} does not name its source", driver.name);
        }
    }

    #[test]
    fn every_maker_is_valid_and_shares_nothing_with_another() {
        let charts = Catalogue::with(Vec::new()).unwrap().charts;
        assert_eq!(charts.all().len(), BUILT_IN_CHARTS.len());
        let mut keys = std::collections::HashSet::new();
        for (chart, (file, _)) in charts.all().iter().zip(BUILT_IN_CHARTS) {
            assert_eq!((format!("{}.yaml", chart.name), chart.validate()), (file.to_string(), Ok(())));
            assert!(!chart.version.is_empty() && !chart.source.is_empty(), "{file} does not name its source");
            assert!(chart.charts().iter().chain(chart.resources.keys()).all(|key| keys.insert(key)), "{file}");
        }
    }

    #[test]
    fn every_image_is_valid_and_shares_no_repository_with_another() {
        let images = Catalogue::with(Vec::new()).unwrap().images;
        assert_eq!(images.all().len(), BUILT_IN_IMAGES.len());
        let mut repositories = std::collections::HashSet::new();
        for (image, (file, _)) in images.all().iter().zip(BUILT_IN_IMAGES) {
            assert_eq!((format!("{}.yaml", image.name), image.validate()), (file.to_string(), Ok(())));
            assert!(!image.source.is_empty(), "{file} does not name its source");
            assert!(image.repositories.iter().all(|name| repositories.insert(name)), "{file}");
        }
    }

    #[test]
    fn a_chart_brings_the_crds_of_its_entry_or_of_its_name() {
        let charts = Catalogue::with(Vec::new()).unwrap().charts;
        assert_eq!(charts.brings_crds("gateway-helm", "gateway.networking.k8s.io"), BringsCrds::Yes);
        assert_eq!(charts.brings_crds("acme-operator", "db.acme.example.com"), BringsCrds::Yes);
        assert_eq!(charts.brings_crds("rancher-monitoring-crd", "monitoring.coreos.com"), BringsCrds::Perhaps);
        assert_eq!(charts.brings_crds("longhorn", "monitoring.coreos.com"), BringsCrds::No);
    }

    #[test]
    fn migrations_lead_to_catalogued_drivers() {
        let catalogue = Catalogue::with(Vec::new()).unwrap();
        let migrations: Vec<_> = catalogue.drivers().filter_map(|d| d.in_tree.as_ref()?.migration.as_ref()).collect();
        assert_eq!(migrations.len(), 7);
        for migration in migrations {
            assert!(catalogue.find(&migration.to).is_some(), "{}", migration.to);
        }
    }

    #[test]
    fn only_drivers_that_say_so_take_a_prefix() {
        let catalogue = Catalogue::with(Vec::new()).unwrap();
        assert_eq!(catalogue.find("rook-ceph.rbd.csi.ceph.com").unwrap().name, "rbd.csi.ceph.com");
        assert!(catalogue.find("my.ebs.csi.aws.com").is_none());
    }
}
