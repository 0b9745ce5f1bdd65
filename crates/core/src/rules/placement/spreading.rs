//! How far apart a workload's pods can be, and must be.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use super::backing::Backing;
use super::constraints::{COPY_STEPS, Constraint, label};
use super::disk::{Disk, Sharing};
use super::matching::largest_matching;
use super::pods::{PodGroup, Pods};
use crate::model::*;
use crate::path;

/// More pods than this are not fitted to nodes one by one.
const MAX_PODS: usize = 200;
const MAX_SITES: usize = 2000;
/// The cost of finding a node's place in its labels, and of grouping the node by that place.
const PLACE_STEPS: usize = 8;

/// The sets of `nodes` that can use all these volumes together. There is one set for each way in which the volumes may
/// be bound or provisioned.
pub fn sites<'n, 'd>(nodes: Vec<&'n Node>, disks: impl Iterator<Item = &'d Disk<'d>>) -> Vec<Vec<&'n Node>> {
    let split = |site: Vec<&'n Node>, disk: &Disk<'_>| -> Vec<Vec<&'n Node>> {
        match &disk.backing {
            _ if !disk.budget.spend(site.len() * PLACE_STEPS + disk.backing.volumes().len() * COPY_STEPS) => Vec::new(),
            Backing::Pool(free) => {
                let constraints = free.iter().map(|volume| Constraint::of_volume(volume));
                constraints
                    .map(|it| site.iter().copied().filter(|node| it.allows(node, disk.budget)).collect())
                    .collect()
            }
            _ if disk.is_confined() => {
                let mut places = BTreeMap::<_, Vec<_>>::new();
                site.into_iter().for_each(|node| places.entry(disk.place_of(node)).or_default().push(node));
                places.into_values().collect()
            }
            _ => vec![site],
        }
    };
    disks.fold(vec![nodes], |sites, disk| {
        sites.into_iter().flat_map(|site| split(site, disk)).filter(|site| !site.is_empty()).take(MAX_SITES).collect()
    })
}

/// Whether a second pod of the workload may hang on this volume. The kubelet waits only for one that is mounted.
pub fn cannot_share(pods: &Pods<'_>, disk: &Disk<'_>) -> bool {
    disk.sharing == Sharing::OnePod || (disk.sharing == Sharing::OneNode && disk.volume.is_used && can_spread(pods))
}

/// Whether two of the workload's pods can land on different nodes.
fn can_spread(pods: &Pods<'_>) -> bool {
    let pod = &pods.workload.scheduling;
    let is_drawn_together = pod.follows_a_pod() && Separation::all(pods.workload).next().is_none();
    if is_drawn_together || pods.is_pinned() {
        return false;
    }
    // In most clusters, the first few nodes give the answer.
    let has_two =
        |most| sites(pods.usable_nodes().take(most).collect(), pods.shared_disks()).iter().any(|site| site.len() > 1);
    pods.assumes_nodes || has_two(8) || has_two(usize::MAX)
}

/// Whether this label has a value whose nodes can run all the pods.
pub fn has_place_for_all(pods: &Pods<'_>, key: &str) -> bool {
    let mut places = HashMap::<_, Vec<_>>::new();
    pods.open_nodes().for_each(|node| places.entry(label(&node.metadata.labels, key)).or_default().push(node));
    let serves = |nodes: &[&Node], group: &PodGroup<'_>| {
        let has_enough = |disk: &Disk<'_>| {
            let reaches = |constraint: Constraint| nodes.iter().any(|node| constraint.allows(node, pods.budget));
            let is_near =
                |volume: &&Arc<Volume>| pods.budget.spend(COPY_STEPS) && reaches(Constraint::of_volume(volume));
            !matches!(&disk.backing, Backing::Pool(free) if (1..group.count).contains(&free.iter().filter(is_near).count()))
        };
        nodes.iter().any(|node| group.fits(node)) && group.disks().filter(|disk| !disk.is_shared()).all(has_enough)
    };
    places.values().any(|nodes| pods.groups.iter().all(|group| serves(nodes, group)))
}

impl Pods<'_> {
    /// Whether the pod template or a volume ties every pod to one node, regardless of which nodes exist.
    pub fn is_pinned(&self) -> bool {
        !self.workload.scheduling.node_name.is_empty()
            || self.constraint.is_one_host()
            || self.shared_disks().any(Disk::is_node_local)
    }
}

/// A field that keeps a workload's pods in different nodes or zones.
pub struct Separation<'w> {
    pub field: &'static str,
    pub path: FieldPath,
    pub key: &'w str,
    /// Whether a new revision's pods keep away from the old ones.
    pub spans_revisions: bool,
    /// For a spread constraint, how many more pods a place may have than the emptiest place.
    max_skew: Option<usize>,
}

impl<'w> Separation<'w> {
    pub fn all(workload: &'w Workload) -> impl Iterator<Item = Self> {
        let avoided = workload.scheduling.avoids().iter().map(|term| (term, None));
        let spread = workload.scheduling.spread.iter().filter(|spread| spread.when_unsatisfiable == "DoNotSchedule");
        let terms = avoided.chain(spread.map(|spread| (&spread.term, usize::try_from(spread.max_skew).ok())));
        terms.filter(|(term, _)| term.selects(&workload.pod_labels)).map(|(term, max_skew)| {
            let (field, path) = match max_skew {
                Some(_) => ("topologySpreadConstraints", path!["topologySpreadConstraints"]),
                None => ("podAntiAffinity", path!["affinity", "podAntiAffinity"]),
            };
            let (path, spans_revisions) = (workload.pod_path().join(path), term.match_label_keys.is_empty());
            Self { field, path, key: &term.topology_key, spans_revisions, max_skew }
        })
    }

    /// How many pods can run at once. `None` unless the volumes limit that to fewer than all pods plus `extra`.
    pub fn room(&self, pods: &Pods<'_>, extra: usize) -> Option<usize> {
        let wanted = Some(pods.count().saturating_add(extra)).filter(|wanted| (2..=MAX_PODS).contains(wanted))?;
        let most_room = |nodes: usize, places: usize| {
            let sites = sites(pods.usable_nodes().take(nodes).collect(), pods.shared_disks());
            sites.iter().map(|site| self.room_in(site, pods, extra, places)).max()
        };
        // In most clusters, the first few nodes show that there is room. More nodes never give less.
        let all_places = pods.count_values(self.key);
        if (self.max_skew.is_none() && all_places < wanted) || most_room(8 * wanted, all_places) >= Some(wanted) {
            return None;
        }
        let open: HashSet<_> = pods.open_nodes().map(|node| self.place(node, pods)).collect::<Option<_>>()?;
        if self.max_skew.is_none() && open.len() < wanted {
            return None;
        }
        most_room(usize::MAX, open.len()).filter(|room| *room < wanted)
    }

    /// Whether the pods could all run on the open nodes, but not on the nodes of `site` alone.
    pub fn is_too_tight(&self, site: &[&Node], pods: &Pods<'_>) -> bool {
        let open: HashSet<_> = pods.open_nodes().map(|node| self.place(node, pods)).collect();
        let could_run = pods.count() <= MAX_PODS && (self.max_skew.is_some() || open.len() >= pods.count());
        could_run && self.room_in(site, pods, 0, open.len()) < pods.count()
    }

    fn place<'n>(&self, node: &'n Node, pods: &Pods<'_>) -> Option<&'n str> {
        pods.budget.spend(PLACE_STEPS);
        label(&node.metadata.labels, self.key)
    }

    fn room_in(&self, site: &[&Node], pods: &Pods<'_>, extra: usize, open_places: usize) -> usize {
        let (mut numbers, wanted) = (HashMap::new(), pods.count() + extra);
        let per_place = self.max_skew.unwrap_or(1).clamp(1, wanted);
        let mut choices = Vec::new();
        for group in &pods.groups {
            let mut slots = Vec::new();
            for place in site.iter().filter(|node| group.fits(node)).map(|node| self.place(node, pods)) {
                let next = numbers.len();
                let number = *numbers.entry(place).or_insert(next);
                if slots.len() < wanted && !slots.contains(&(number * per_place)) {
                    slots.extend(number * per_place..(number + 1) * per_place);
                }
            }
            choices.extend(std::iter::repeat_n(slots, group.count + extra));
        }
        // A spread constraint caps a place only while another stays empty.
        let is_uncapped = self.max_skew.is_some() && numbers.len() >= open_places;
        // Each pod that is left without a slot first tries to move all the others.
        let most = choices.iter().map(Vec::len).max().unwrap_or_default();
        let steps = choices.len() * most + choices.len().saturating_sub(most) * most * most;
        if !pods.budget.spend(steps) || is_uncapped { wanted } else { largest_matching(&choices) }
    }
}
