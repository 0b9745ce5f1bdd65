use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "unknown-topology-key",
    summary: "`allowedTopologies` uses a key that the driver does not report",
    severities: Severities::Warn,
    effect: Effect::ClaimPending,
    traits: &[Trait::ConfirmedBy("accessibility requirements")],
    explanation: "A CSI driver matches `allowedTopologies` only against the keys that it lists in CSINode objects, \
        and not against other node labels. With any other key, no node matches.",
    example: Example(&[
        EBS_DRIVER,
        "apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: worker}
spec: {drivers: [{name: ebs.csi.aws.com, nodeID: worker, topologyKeys: [topology.kubernetes.io/zone]}]}
---
",
        EBS_CLASS,
        "allowedTopologies:
- matchLabelExpressions:
  - {key: failure-domain.beta.kubernetes.io/zone, values: [eu-west-1a]} # bad
  - {key: topology.kubernetes.io/zone, values: [eu-west-1a]} # good
",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Class(check)];

fn check(resolved: &ResolvedClass<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    // Translation rewrites the zone keys of in-tree classes.
    if resolved.class.allowed_topologies.is_empty() || resolved.redirect.is_some() {
        return;
    }
    let nodes = cx.cluster.filtered(Kind::CSINode, Filter::WithDriver, "", resolved.provisioner());
    let drivers = nodes.iter::<CsiNode>().filter_map(|node| node.driver(resolved.provisioner()));
    let reported = drivers.flat_map(NodeDriver::topology_keys).map(String::as_str);
    if !nodes.complete || reported.clone().next().is_none() {
        return;
    }
    for (term, topology) in resolved.class.allowed_topologies.iter().enumerate() {
        for (index, label) in topology.match_label_expressions.iter().enumerate() {
            if !reported.clone().any(|key| key == label.key) {
                out.warn(
                    path!["allowedTopologies", term, "matchLabelExpressions", index, "key"],
                    format!(
                        "The driver reports no topology key {} on any node, so no node matches.",
                        text::quoted(&label.key)
                    ),
                    format!("Use a key that it reports: {}.", text::listed(reported.clone())),
                )
                .variant(&label.key);
            }
        }
    }
}
