//! The provisioners that charts run and that no CSIDriver object stands for.

use crate::catalogue::Catalogue;
use crate::model::Class;
use crate::prelude::*;
use crate::rules::class::provisioner_not_installed;

/// Each driver of the catalogue that a chart runs, with the name that it runs under.
#[derive(Default)]
pub struct Provisioners(pub BTreeSet<(String, String)>);

impl Provisioners {
    /// For a class that names such a driver otherwise than every chart does.
    pub fn check(&self, class: &Class, catalogue: &Catalogue, findings: &mut Vec<Finding>) {
        let written = &class.provisioner;
        let is_its_driver = |driver: &str| catalogue.find(written).is_some_and(|found| found.name == driver);
        if let Some((_, real)) = self.0.iter().find(|(driver, _)| is_its_driver(driver))
            && self.0.iter().all(|(_, name)| name != written && !text::is_placeholder(name))
        {
            let message = format!(
                "PVCs of this class would stay Pending: its chart runs this provisioner under the name {}, not {}.",
                text::quoted(real),
                text::quoted(written)
            );
            let fix = Fix::new(format!("Set provisioner: {}", text::yaml(real)))
                .suggesting([Edit::set(path!["provisioner"], real.as_str())]);
            Findings::new(&provisioner_not_installed::RULE, findings).warn(path!["provisioner"], message, fix);
        }
    }
}
