//! The provisioners that charts run without a CSIDriver object.

use crate::catalogue::Catalogue;
use crate::model::Class;
use crate::prelude::*;
use crate::rules::class::provisioner_not_installed;

/// Each driver of the catalogue that a chart runs, with the name that it runs under.
#[derive(Default)]
pub struct Provisioners(pub BTreeSet<(String, String)>);

impl Provisioners {
    /// Warns if the class names such a driver, but no chart runs the driver under that name.
    pub fn check(&self, class: &Class, catalogue: &Catalogue, findings: &mut Vec<Finding>) {
        let written = &class.provisioner;
        let is_its_driver = |driver: &str| catalogue.find(written).is_some_and(|found| found.name == driver);
        if let Some((_, real)) = self.0.iter().find(|(driver, _)| is_its_driver(driver))
            && self.0.iter().all(|(_, name)| name != written && !text::is_placeholder(name))
        {
            let message = format!(
                "PVCs of this StorageClass would stay Pending: the provisioner's chart runs it under the name \
                 {}, not {}.",
                text::quoted(real),
                text::quoted(written)
            );
            let fix = Fix::new(format!("Set provisioner: {}", text::yaml(real)))
                .suggesting([Edit::set(path!["provisioner"], real.as_str())]);
            Findings::new(&provisioner_not_installed::RULE, findings).warn(path!["provisioner"], message, fix);
        }
    }
}
