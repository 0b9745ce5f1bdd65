//! Faults of storage-gate itself.

use super::prelude::*;
use crate::cluster::gate_protocol::Webhook;
use crate::doctor::facts::{GateState, Installation, Outage};
use crate::rules::stuck::{gate_cannot_read, gate_unreachable};

pub fn problem(analysis: &Analysis<'_>) -> Option<Problem> {
    let problem = match &analysis.facts.gate {
        GateState::Unreachable(gate, outage) => unreachable(gate, outage),
        GateState::CannotRead(gate, kinds) => cannot_read(gate, &Vec::from_iter(kinds.iter().copied()).join(", ")),
        _ => return None,
    };
    Some(analysis.apply_policy(problem, &[]))
}

fn unreachable(gate: &Installation, outage: &Outage) -> Problem {
    let (kind, silent) = match outage.answered {
        Some(Webhook::Validate) => (Kind::MutatingWebhookConfiguration, "its /mutate webhook"),
        Some(Webhook::Mutate) => (Kind::ValidatingWebhookConfiguration, "its /validate webhook"),
        None => (Kind::ValidatingWebhookConfiguration, "it"),
    };
    let id = ObjectRef::new(kind, "", &gate.name);
    let effect = if outage.error.is_some() { "so PVCs are refused" } else { "so objects are admitted without it" };
    let message = format!("storage-gate is installed, but a dry run did not reach {silent}, {effect}.");
    let evidence = [
        outage.error.as_ref().map(|error| format!("The API server says: {error}")),
        gate.lacks_ca.then(|| "Its caBundle is empty.".into()),
    ];
    let problem = Problem::new(&gate_unreachable::RULE, Severity::Deny, &id, message)
        .with_evidence(evidence.into_iter().flatten());
    let Some(namespace) = &gate.namespace else {
        let advice = "Start `storage-gate serve` at the address that the webhooks name:";
        return problem.fix(advice, [Command::on("describe", &id)]);
    };
    let restart = Command::on("rollout restart", &ObjectRef::new(Kind::Deployment, namespace, &gate.name));
    let advice = "Read storage-gate's log, and restart it. If its pods are ready, a firewall or NetworkPolicy may be \
        blocking the API server from their webhook port. If the API server gets a node's certificate, as on EKS \
        Fargate, the kubelet uses that port, so change ports.webhook:";
    problem.fix(advice, log(gate).into_iter().chain([restart]))
}

fn cannot_read(gate: &Installation, resources: &str) -> Problem {
    let id = ObjectRef::new(Kind::ValidatingWebhookConfiguration, "", &gate.name);
    let message = format!(
        "storage-gate cannot read {resources}, so it admits objects without the checks that need \
        those resources."
    );
    let advice = "Most likely it has lost its permissions. Repeat the helm upgrade or kubectl apply that installed it, \
        which restores its ClusterRole and ClusterRoleBinding. If both are unchanged, the cause is in its log:";
    let rights = Command::kubectl(["get", "clusterrole,clusterrolebinding", &gate.name]);
    Problem::new(&gate_cannot_read::RULE, Severity::Deny, &id, message)
        .fix(advice, [rights].into_iter().chain(log(gate)))
}

fn log(gate: &Installation) -> Option<Command> {
    Some(Command::kubectl(["logs", &format!("deployment/{}", gate.name)]).in_namespace(gate.namespace.as_ref()?))
}
