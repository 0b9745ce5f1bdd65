use crate::catalogue::Referent;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "unknown-zone",
    summary: "The StorageClass names a zone, or another topology value, that no node has or is likely to get",
    severities: Severities::Warn,
    effect: Effect::ClaimPending,
    traits: &[],
    explanation: "A zone parameter or `allowedTopologies` names a region instead of a zone, names a zone in another \
        region, or has a likely typo for a node's label. Another zone in the nodes' region is not reported, because \
        an autoscaler can start a node in an empty zone. `allowedTopologies` is not reported if at least one of its \
        terms can be met.",
    example: Example(&[
        EBS_DRIVER,
        "{apiVersion: v1, kind: Node, metadata: {name: worker, labels: {topology.kubernetes.io/zone: eu-west-1a}}}\n---\n",
        EBS_CLASS,
        "allowedTopologies:
- matchLabelExpressions:
  - {key: topology.kubernetes.io/zone, values: [eu-west-1]} # bad
  - {key: topology.kubernetes.io/zone, values: [eu-west-1a]} # good
",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Class(check_parameters), Check::Class(check_topologies)];

const ZONE_LABEL: &str = "topology.kubernetes.io/zone";

fn check_parameters(resolved: &ResolvedClass<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    for (key, zone) in resolved.references(Referent::Zone) {
        if let Some((message, fix)) = unmet(ZONE_LABEL, &[zone], cx) {
            out.warn(FieldPath::parameter(key), message, fix).variant(zone);
        }
    }
}

fn check_topologies(resolved: &ResolvedClass<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let terms = resolved.class.allowed_topologies.iter().enumerate().map(|(term, topology)| {
        topology.match_label_expressions.iter().enumerate().find_map(|(index, label)| {
            let values: Vec<_> = label.values.iter().map(String::as_str).collect();
            let path = path!["allowedTopologies", term, "matchLabelExpressions", index, "values"];
            Some((path, values.join(","), unmet(&label.key, &values, cx)?))
        })
    });
    for (path, values, (message, fix)) in terms.collect::<Option<Vec<_>>>().unwrap_or_default() {
        out.warn(path, message, fix).variant(values);
    }
}

/// The message and the fix, if no node has the label with one of these values or is likely to get it.
fn unmet(label: &str, wanted: &[&str], cx: &Context<'_>) -> Option<(String, String)> {
    let nodes = cx.cluster.all(Kind::Node);
    let known: BTreeSet<_> = nodes.objects().iter().filter_map(|node| node.meta().label(label)).collect();
    if !nodes.complete || wanted.iter().any(|value| cx.value(value).present().is_none_or(|value| known.contains(value)))
    {
        return None;
    }
    let hints: Option<Vec<_>> = wanted.iter().map(|value| mistake(value, &known, label.ends_with("zone"))).collect();
    let (shown, label) = (text::listed(wanted.iter().copied()), text::printable(label));
    Some((
        format!("No node has {shown} as its {label}, so no pod could use this class.{}", hints?.first()?),
        format!("Use a value that the nodes have: {}.", text::listed(known)),
    ))
}

/// Why future nodes are unlikely to have this value, which no node has now.
fn mistake(value: &str, known: &BTreeSet<&str>, is_zone: bool) -> Option<String> {
    let regions: Option<Vec<_>> = known.iter().map(|zone| region_of(zone)).collect();
    let regions = regions.filter(|regions| is_zone && !regions.is_empty());
    if regions.as_ref().is_some_and(|regions| regions.contains(&value)) {
        return Some(" That is a region, not a zone.".into());
    }
    if let Some(same) = known.iter().find(|own| text::folded(own) == text::folded(value)) {
        return Some(text::did_you_mean(Some(same)));
    }
    if let Some(regions) = regions {
        return regions
            .iter()
            .all(|region| !value.starts_with(region))
            .then(|| " It is not in the nodes' region.".into());
    }
    // Related values, such as two zones of one region, differ in a number or in their last letter.
    let stem = |value: &str| value.trim_end_matches(|c: char| c.is_ascii_digit()).replace(char::is_numeric, "");
    let is_sibling = |own: &&str| stem(own) == stem(value) || region_of(own).is_some_and(|r| value.starts_with(r));
    let nearest = text::near_miss(value, known.iter().copied()).filter(|_| !known.iter().any(is_sibling))?;
    Some(text::did_you_mean(Some(nearest)))
}

/// `eu-west-1` of `eu-west-1a`, `us-east1` of `us-east1-b`, `westeurope` of `westeurope-1`.
fn region_of(zone: &str) -> Option<&str> {
    let rest = zone.strip_suffix(|c: char| c.is_ascii_alphanumeric())?;
    let has_letter = zone.ends_with(|c: char| c.is_ascii_lowercase());
    rest.strip_suffix('-').or((has_letter && rest.ends_with(|c: char| c.is_ascii_digit())).then_some(rest))
}
