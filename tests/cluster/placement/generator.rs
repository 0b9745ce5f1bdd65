//! Generates random scenarios. It knows nothing of our rules.
//! Each feature is chosen independently, so mistakes also combine.

use fastrand::Rng;

use super::scenario::Amount::{Percent, Pods};
use super::scenario::{
    Disk, Form, GIB, Kind, Link, Nodes, Pin, Place, ROX, RWO, RWOP, RWX, Scenario, Spacing, Strategy, Supply, Usage,
    Volume, Workload, domains, nodes_where,
};
use rig::Driver;
use rig::nodes::{HOST, NAMES, ZONE, label};

pub fn scenarios(seed: u64, count: usize) -> Vec<Scenario> {
    let mut dice = Dice(Rng::with_seed(seed));
    (0..count).map(|number| dice.scenario(format!("s{number:03}"))).collect()
}

struct Dice(Rng);

impl Dice {
    fn percent(&mut self, share: usize) -> bool {
        self.0.usize(..100) < share
    }

    fn one_of<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.0.usize(..choices.len())].clone()
    }

    fn weighted<T: Clone>(&mut self, choices: &[(usize, T)]) -> T {
        let lots: Vec<_> = choices.iter().flat_map(|(weight, choice)| std::iter::repeat_n(choice, *weight)).collect();
        self.one_of(&lots).clone()
    }

    /// One or more values of the label.
    fn some_values(&mut self, key: &str) -> Vec<&'static str> {
        let values: Nodes = (0..self.0.usize(1..=3)).map(|_| label(self.one_of(&NAMES), key)).collect();
        values.into_iter().collect()
    }

    fn scenario(&mut self, name: String) -> Scenario {
        let (workloads, spacing) = loop {
            let (workloads, spacing) = self.workloads();
            if would_run_without_volumes(&workloads, spacing) {
                break (workloads, spacing);
            }
        };
        let mut scenario = Scenario { name, workloads, spacing, volumes: Vec::new(), quota: None, limit_range: None };
        for _ in 0..self.weighted(&[(76, 1), (19, 2), (5, 3)]) {
            let volume = self.volume(&scenario);
            scenario.volumes.push(volume);
        }
        scenario.quota = self.percent(15).then(|| self.quota(&scenario));
        let limits = [("min", "1Gi"), ("min", "5Gi"), ("min", "6Gi"), ("max", "5G"), ("max", "5120Mi"), ("max", "1Ti")];
        scenario.limit_range = self.percent(9).then(|| self.one_of(&limits));
        scenario
    }

    fn workloads(&mut self) -> (Vec<Workload>, Spacing) {
        let first = self.workload("app");
        // Pods are mostly forced apart or together, which leaves little to chance.
        let spacing = self.weighted(&[
            (18, Spacing::Free),
            (2, Spacing::PreferApart),
            (18, Spacing::Together(HOST)),
            (2, Spacing::Together(ZONE)),
            (36, Spacing::Apart(HOST)),
            (8, Spacing::Apart(ZONE)),
            (8, Spacing::Spread(HOST)),
            (8, Spacing::Spread(ZONE)),
        ]);
        let can_be_spaced = |workload: &Workload| workload.kind != Kind::DaemonSet && !workload.has_node_name();
        let spacing = if can_be_spaced(&first) { spacing } else { Spacing::Free };
        let mut workloads = vec![first];
        if self.percent(20) {
            let mut second = Workload { replicas: 1, ..self.workload("other") };
            if spacing != Spacing::Free {
                (second.pin, second.tolerates) = (workloads[0].pin.clone(), workloads[0].tolerates);
            }
            workloads.extend((spacing == Spacing::Free || can_be_spaced(&second)).then_some(second));
        }
        (workloads, spacing)
    }

    fn workload(&mut self, name: &'static str) -> Workload {
        let (surge, unavailable) = self.one_of(&[
            (Pods(1), Pods(0)),
            (Pods(1), Pods(1)),
            (Pods(0), Pods(1)),
            (Pods(0), Percent(25)),
            (Pods(1), Percent(25)),
            (Percent(50), Percent(50)),
            (Percent(25), Percent(100)),
        ]);
        let strategy = self.one_of(&[Strategy::Default, Strategy::Recreate, Strategy::Rolling { surge, unavailable }]);
        let stateful_set = Kind::StatefulSet { parallel: self.0.bool() };
        let kind = self.weighted(&[
            (48, Kind::Deployment(strategy)),
            (32, stateful_set),
            (7, Kind::DaemonSet),
            (13, Kind::Job),
        ]);
        let (key, node) = (self.one_of(&[ZONE, ZONE, HOST]), self.one_of(&NAMES));
        let affinity = Pin::Affinity { key, is_in: self.0.bool(), values: self.some_values(key) };
        let pin = self.weighted(&[
            (45, Pin::Anywhere),
            (25, Pin::Selector(Place(key, label(node, key)))),
            (23, affinity),
            (if kind == Kind::DaemonSet { 0 } else { 7 }, Pin::NodeName(node)),
        ]);
        Workload { name, kind, replicas: self.weighted(&[(5, 1), (3, 2), (2, 3)]), pin, tolerates: self.percent(20) }
    }

    fn volume(&mut self, scenario: &Scenario) -> Volume {
        let index = scenario.volumes.len();
        let name = format!("data{index}");
        if let Some(first @ Volume { supply: Supply::Dynamic { .. }, .. }) = scenario.volumes.first()
            && self.percent(60)
        {
            return Volume { name, usage: Usage::Plain, ..first.clone() };
        }

        let templates = usize::from(matches!(scenario.workloads[0].kind, Kind::StatefulSet { .. }));
        let form = self.weighted(&[
            (60, Form::Claim),
            (3, Form::MisnamedClaim),
            (1, Form::AbsentClaim),
            (150 * templates, Form::Template),
            (12 * templates, Form::ShadowingTemplate),
            (20, Form::Ephemeral),
        ]);
        let form = if index == 0 && scenario.workloads.len() > 1 { Form::Claim } else { form };
        let bypasses_scheduler = scenario.workloads.iter().any(Workload::has_node_name);
        let usage = self.weighted(&[
            (80, Usage::Plain),
            (6, Usage::ReadOnly),
            (5, Usage::TwoMounts),
            (if form == Form::Claim { 4 } else { 0 }, Usage::TwoNames),
            (3, Usage::WrongMode),
            // Its PVC could be stuck while the pod runs, which is neither outcome.
            (if bypasses_scheduler { 0 } else { 2 }, Usage::Unused),
        ]);
        let class = format!("{}-{index}", scenario.name);
        let binds_late = self.percent(68);
        let mut volume =
            Volume { name, class, form, access: RWO, block: false, usage, binds_late, supply: Supply::Nothing };
        match self.0.usize(..100) {
            0..63 => self.provision(&mut volume, bypasses_scheduler),
            63..98 => self.write_by_hand(&mut volume, scenario, bypasses_scheduler),
            _ => {}
        }
        volume
    }

    fn provision(&mut self, volume: &mut Volume, bypasses_scheduler: bool) {
        let node_local = |name| Driver { attaches: false, topology: Some(HOST), ..Driver::new(name) };
        let limited =
            Driver { attach_limit: Some(self.0.usize(1..=2)), ..Driver::new(&format!("{}.example.com", volume.class)) };
        let driver = self.weighted(&[
            (30, Driver::ebs()),
            (14, Driver::nfs()),
            (14, san()),
            (12, node_local("lvm.example.com")),
            (9, Driver { reports_capacity: true, ..node_local("pool.example.com") }),
            (4, Driver { nodes: &["a1", "a2"], ..Driver::new("edge.example.com") }),
            (3, Driver { nodes: &["a1", "b1", "c1"], attaches: false, ..Driver::new("share.example.com") }),
            (3, Driver { nodes: &["a1", "a2", "c1"], topology: Some(ZONE), ..Driver::new("rack.example.com") }),
            // Only the scheduler enforces a limit here. The driver is the volume's own, so that no other scenario counts.
            (if bypasses_scheduler { 0 } else { 11 }, limited),
        ]);
        self.choose_modes(volume, Some(&driver));
        // Likewise for capacity, which the scheduler consults only when binding late.
        volume.binds_late |= driver.reports_capacity;
        let full: Vec<_> = if driver.reports_capacity { self.some_values(HOST) } else { Vec::new() };
        let inverted = driver.reports_capacity && self.0.bool();
        let roomy = nodes_where(|node| full.contains(&node) == inverted);
        let allowed = driver.topology.filter(|_| self.percent(40)).map(|key| self.some_values(key));
        volume.supply = Supply::Dynamic { driver, allowed, roomy };
    }

    fn write_by_hand(&mut self, volume: &mut Volume, scenario: &Scenario, bypasses_scheduler: bool) {
        let driver = self.weighted(&[(5, None), (4, Some(san())), (1, Some(Driver::nfs()))]);
        self.choose_modes(volume, driver.as_ref());
        let class_exists = self.percent(85);
        volume.binds_late &= class_exists;
        let link = match volume.form {
            Form::Claim => self.weighted(&[
                (45, Link::None),
                (28, Link::VolumeName),
                (17, Link::ClaimRef),
                (5, Link::ClaimRefOfAnother),
                (5, Link::StaleClaimRef),
            ]),
            Form::Template if self.percent(20) => Link::ClaimRef,
            _ => Link::None,
        };
        let workload = &scenario.workloads[0];
        // A pod of a rollout does not get the volume of the one that it replaces.
        let generations = if matches!(workload.kind, Kind::Deployment(_)) && self.percent(75) { 2 } else { 1 };
        let needed = if volume.is_shared() { 1 } else { workload.pods() * generations };
        let count = if link == Link::None { needed + self.weighted(&[(1, 0), (7, 1), (2, 2)]) - 1 } else { needed };

        let mut nodes = if self.percent(70) { Vec::from_iter(workload.open_nodes()) } else { NAMES.to_vec() };
        self.0.shuffle(&mut nodes);
        let key = match &driver {
            None => Some(HOST),
            Some(driver) => (driver.attaches && self.percent(65)).then_some(ZONE),
        };
        // Only the scheduler reads a zone label, and only once the PVC is bound.
        let by_label =
            key == Some(ZONE) && !bypasses_scheduler && (!volume.binds_late || link != Link::None) && self.0.bool();
        let disk = |node| Disk {
            place: key.map(|key| Place(key, label(node, key))),
            by_label,
            size: self.weighted(&[(70, "5Gi"), (12, "6G"), (12, "1Ti"), (6, "5G")]),
            access: match self.0.usize(..100) {
                0..4 if volume.access != RWO => vec![RWO],
                0..4 if driver.is_some() => vec![RWX],
                4..25 if driver.is_some() && volume.access == RWO => vec![RWO, self.one_of(&[RWX, RWX, ROX])],
                _ => vec![volume.access],
            },
            block: volume.block && self.percent(85),
        };
        let disks = nodes.into_iter().cycle().take(count).map(disk).collect();
        volume.supply = Supply::Static { driver, disks, link, class_exists };
    }

    /// Only modes that the real driver would serve, since the stand-in serves any.
    fn choose_modes(&mut self, volume: &mut Volume, driver: Option<&Driver>) {
        let shares = usize::from(driver.is_some_and(|driver| driver.topology.is_none()));
        let is_csi = usize::from(driver.is_some());
        volume.access = self.weighted(&[(70, RWO), (12 * is_csi, RWOP), (25 * shares, RWX), (4 * shares, ROX)]);
        volume.block = driver.is_none_or(|driver| driver.attaches) && self.percent(10);
    }

    /// Close to what the scenario needs, on either side.
    fn quota(&mut self, scenario: &Scenario) -> (String, String) {
        let class = self.percent(35).then(|| &scenario.volumes[0].class);
        let counted = scenario.volumes.iter().filter(|volume| class.is_none_or(|class| *class == volume.class));
        let needed: usize =
            counted.map(|volume| if volume.is_shared() { 1 } else { scenario.workloads[0].pods() }).sum();
        let claims = needed + self.weighted(&[(3, 0), (4, 1), (1, 2), (2, 7)]) - 1;
        let scope = class.map(|class| format!("{class}.storageclass.storage.k8s.io/")).unwrap_or_default();
        if self.0.bool() {
            (format!("{scope}persistentvolumeclaims"), claims.to_string())
        } else {
            (format!("{scope}requests.storage"), format!("{}Gi", claims * GIB))
        }
    }
}

fn san() -> Driver {
    Driver::new("san.example.com")
}

fn would_run_without_volumes(workloads: &[Workload], spacing: Spacing) -> bool {
    let at_once = workloads.iter().map(Workload::pods_at_once).sum();
    workloads
        .iter()
        .map(Workload::open_nodes)
        .all(|open| !open.is_empty() && spacing.apart().is_none_or(|key| domains(&open, key) >= at_once))
}
