//! Whether a scenario that ran might have stalled, had the scheduler, a provisioner or the binder chosen otherwise.
//! It uses only the generator's random choices, and never our findings.

use super::scenario::{
    Disk, Kind, Link, Nodes, Place, ROX, RWOP, RWX, Scenario, Spacing, Supply, Usage, Volume, Workload, domains,
    nodes_where,
};
use rig::nodes::{HOST, NAMES, label};

pub fn could_stall(scenario: &Scenario) -> bool {
    let risks = [may_miss_the_driver, may_be_contended, may_be_out_of_reach, may_be_parted];
    scenario.volumes.iter().any(|volume| risks.iter().any(|risk| risk(scenario, volume)))
}

/// A pod could land on a node without the driver.
fn may_miss_the_driver(scenario: &Scenario, volume: &Volume) -> bool {
    let Some(driver) = volume.driver() else { return false };
    let is_needed = volume.usage != Usage::Unused || (volume.binds_late && driver.topology.is_some());
    is_needed && usable_by_any(scenario, volume).iter().any(|node| !driver.nodes.contains(node))
}

/// Two pods could contend for one disk.
fn may_be_contended(scenario: &Scenario, volume: &Volume) -> bool {
    if !volume.is_shared() || pods_at_once(scenario, volume) < 2 {
        return false;
    }
    let is_exclusive = |modes: &[&str]| !modes.contains(&RWX) && !modes.contains(&ROX);
    let attaches_once = volume.driver().is_some_and(|driver| driver.attaches)
        && match &volume.supply {
            Supply::Static { disks, .. } => disks.iter().any(|disk| is_exclusive(&disk.access)),
            _ => is_exclusive(&[volume.access]),
        };
    let usable = usable_by_any(scenario, volume);
    let may_be_apart =
        scenario.spacing != Spacing::Together(HOST) && reaches(volume).iter().any(|reach| (reach & &usable).len() > 1);
    // With ReadWriteOncePod, it ran because a Job came first.
    volume.access == RWOP || (attaches_once && may_be_apart && volume.usage != Usage::Unused)
}

/// The volume could end up where too few of the pod's allowed nodes can use it.
fn may_be_out_of_reach(scenario: &Scenario, volume: &Volume) -> bool {
    if volume.binds_late && !volume.is_shared() {
        return false;
    }
    // Each hand-written PV serves one pod, while a provisioner can put all disks in one place.
    let may_coincide = volume.is_shared() || matches!(volume.supply, Supply::Dynamic { .. });
    let is_too_narrow = |reach: &Nodes| {
        users(scenario, volume).iter().map(|workload| reach & &usable(scenario, workload)).any(|left| {
            match scenario.spacing.apart().filter(|_| may_coincide) {
                Some(key) => domains(&left, key) < pods_at_once(scenario, volume),
                None => left.is_empty(),
            }
        })
    };
    let usable = usable_by_any(scenario, volume);
    reaches(volume).iter().filter(|reach| !volume.binds_late || !reach.is_disjoint(&usable)).any(is_too_narrow)
}

/// Volumes that are needed in one place could end up in two.
fn may_be_parted(scenario: &Scenario, volume: &Volume) -> bool {
    let varies = |volume: &Volume| reaches(volume).windows(2).any(|pair| pair[0] != pair[1]);
    // A provisioner that binds late follows the pod anywhere.
    let ignores_the_pod = |volume: &Volume| {
        varies(volume)
            && (!volume.binds_late || (!volume.is_shared() && matches!(volume.supply, Supply::Static { .. })))
    };
    let others = || scenario.volumes.iter().filter(|other| other.name != volume.name);
    let keeps_pods_in_one_place =
        matches!(scenario.spacing, Spacing::Together(_)) || others().any(|other| other.is_shared() && varies(other));
    let has_several_claims = !volume.is_shared() && pods_at_once(scenario, volume) > 1;
    ignores_the_pod(volume)
        && ((has_several_claims && keeps_pods_in_one_place) || (!volume.binds_late && others().any(ignores_the_pod)))
}

/// For each place where the volume can end up, the nodes that could use it.
fn reaches(volume: &Volume) -> Vec<Nodes> {
    let everywhere = || nodes_where(|_| true);
    match &volume.supply {
        Supply::Dynamic { driver, allowed, roomy } => {
            let Some(key) = driver.topology else { return vec![everywhere()] };
            let nodes = if volume.binds_late { &NAMES } else { driver.nodes };
            let values = allowed.clone().unwrap_or_else(|| nodes.iter().map(|node| label(node, key)).collect());
            values.into_iter().map(|value| &Place(key, value).nodes() & roomy).filter(|left| !left.is_empty()).collect()
        }
        Supply::Static { disks, link, .. } => {
            let fits = |disk: &&Disk| {
                *link != Link::None
                    || (disk.size != "5G" && disk.block == volume.block && disk.access.contains(&volume.access))
            };
            disks.iter().filter(fits).map(|disk| disk.place.map_or_else(everywhere, Place::nodes)).collect()
        }
        Supply::Nothing => Vec::new(),
    }
}

fn users<'a>(scenario: &'a Scenario, volume: &Volume) -> &'a [Workload] {
    if volume.name == scenario.volumes[0].name { &scenario.workloads } else { &scenario.workloads[..1] }
}

/// Jobs take turns among themselves.
fn pods_at_once(scenario: &Scenario, volume: &Volume) -> usize {
    let users = users(scenario, volume);
    if users.iter().all(|user| user.kind == Kind::Job) { 1 } else { users.iter().map(Workload::pods_at_once).sum() }
}

/// The workload's allowed nodes that each of its volumes can reach from some place.
fn usable(scenario: &Scenario, workload: &Workload) -> Nodes {
    let reach = |volume: &Volume| reaches(volume).into_iter().flatten().collect::<Nodes>();
    scenario.volumes_of(workload).iter().fold(workload.open_nodes(), |left, volume| &left & &reach(volume))
}

fn usable_by_any(scenario: &Scenario, volume: &Volume) -> Nodes {
    users(scenario, volume).iter().flat_map(|workload| usable(scenario, workload)).collect()
}
