//! What the API server refuses in a PersistentVolume.

use super::{Extent, fields, refuse, require, require_name, shapes};
use crate::prelude::*;
use crate::rules::files::missing_field;

pub fn check(volume: &Node<'_>, extent: Extent, findings: &mut Vec<Finding>) {
    let at = &path![];
    fields::check(volume, &shapes::VOLUME, path![], findings);
    require_name(volume, at, findings);
    require(volume, at, &["spec", "accessModes"], "Add it, such as accessModes: [ReadWriteOnce]", findings);
    require(volume, at, &["spec", "capacity", "storage"], "Add it, such as capacity: {storage: 10Gi}", findings);
    let has = |source: &str| volume.get(&["spec", source]).is_some();
    let needs: [(_, &[_], _); 7] = [
        ("csi", &["spec", "csi", "driver"], "Name the CSI driver."),
        ("csi", &["spec", "csi", "volumeHandle"], "Give the driver's ID for the storage, unique among PVs."),
        ("nfs", &["spec", "nfs", "server"], "Give the server's address."),
        ("nfs", &["spec", "nfs", "path"], "Give the exported path."),
        ("hostPath", &["spec", "hostPath", "path"], "Give the path on the node."),
        ("local", &["spec", "local", "path"], "Give the path on the node."),
        ("local", &["spec", "nodeAffinity"], "Name the node that has the path, by its label kubernetes.io/hostname."),
    ];
    for (_, keys, fix) in needs.into_iter().filter(|(source, ..)| has(source)) {
        require(volume, at, keys, fix, findings);
    }

    let mut sources = Volume::PLUGINS.into_iter().chain(["csi"]).filter(|source| has(source));
    // The source may be misspelt, or come from a patch or a variable.
    let is_settled = extent == Extent::Whole
        && findings.is_empty()
        && volume.get(&["spec"]).is_some_and(|spec| spec.entries().iter().all(|entry| !is_placeholder(&entry.key)));
    match (sources.next(), sources.next()) {
        (Some(first), Some(second)) => {
            let problem = format!("The PV has two sources, {first} and {second}");
            refuse(path!["spec", second], problem, "Keep one of them.", findings);
        }
        (None, _) if is_settled => {
            let message = "The PV has no source, and Kubernetes requires one.";
            let fix = "Say where its data is, with csi, nfs, local or hostPath under spec.";
            Findings::new(&missing_field::RULE, findings).deny(path!["spec"], message, fix);
        }
        _ => {}
    }
}
