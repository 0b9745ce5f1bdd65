use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "volume-node-not-found",
    summary: "A hand-written PV is tied to a node that does not exist",
    severities: Severities::Warn,
    effect: Effect::PodUnschedulable,
    traits: &[],
    explanation: "Each term of the PV's `nodeAffinity` asks for a `kubernetes.io/hostname` that no node has. That \
        label can differ from the node's name. An autoscaler does not bring a specific node back, but the node may \
        join later.",
    example: Example(&[
        "{apiVersion: v1, kind: Node, metadata: {name: worker-1.example.com, labels: {kubernetes.io/hostname: worker-1}}}\n---\n",
        VOLUME,
        "  capacity: {storage: 10Gi}
  local: {path: /mnt/disk}
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - {key: kubernetes.io/hostname, operator: In, values: [worker-1.example.com]} # bad
        - {key: kubernetes.io/hostname, operator: In, values: [worker-1]} # good
",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Volume(check)];

fn check(volume: &Volume, cx: &Context<'_>, out: &mut Findings<'_>) {
    let Some(affinity) = volume.node_affinity() else { return };
    let is_missing = |host: &String| {
        !cx.value(host).is_unknown() && cx.cluster.filtered(Kind::Node, Filter::OfHostname, "", host).is_absent()
    };
    let is_unmet = |wanted: &&Expression| {
        wanted.key == HOSTNAME_LABEL && wanted.operator == "In" && wanted.values.iter().all(is_missing)
    };
    let terms = affinity.node_selector_terms.iter().map(|term| term.match_expressions.iter().find(is_unmet));
    let unmet = terms.collect::<Option<Vec<_>>>().unwrap_or_default();
    let hosts = unmet.iter().flat_map(|wanted| &wanted.values).map(String::as_str);
    let Some(first) = hosts.clone().next() else { return };
    let nodes = cx.cluster.all(Kind::Node);
    let known = nodes.objects().iter().filter_map(|node| node.meta().label(HOSTNAME_LABEL));
    if known.clone().next().is_none() {
        return;
    }
    let same_name = cx.cluster.get::<Node>(Kind::Node, "", first).present();
    let hint = match same_name.as_ref().and_then(|node| node.metadata.label(HOSTNAME_LABEL)) {
        Some(label) => format!(" The node of that name has {}.", text::quoted(label)),
        None => String::new(),
    };
    out.warn(
        path!["spec", "nodeAffinity"],
        format!("No node has the {HOSTNAME_LABEL} {}, so no pod can use this PV.{hint}", text::listed(hosts)),
        format!("Bring that node back, or define the PV for the node that has its data: {}.", text::listed(known)),
    )
    .involving(ObjectRef::new(Kind::Node, "", first));
}
