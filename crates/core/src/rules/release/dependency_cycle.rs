use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;

use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "dependency-cycle",
    summary: "Releases or Kustomizations wait for each other",
    severities: Severities::Warn,
    effect: Effect::DependencyNotReady,
    traits: &[Trait::Cycle],
    explanation: "None of them becomes ready until you edit one of them to break the cycle. From each object, the \
        search follows up to 1,000 other objects.",
    example: Example(&[
        SOURCE,
        OTHER_RELEASE,
        "  dependsOn: [{name: app}] # bad\n",
        RELEASE,
        "  dependsOn: [{name: database}]\n",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Dependent(check)];

/// In admission, there is time to read only this many objects.
const MAX_FOLLOWED_IN_ADMISSION: usize = 1000;
/// With more objects than this, the search starts only where there may be a cycle. A cycle group with more members than
/// this is reported once.
const MANY: usize = 100;
const MAX_NAMED: usize = 10;

/// Flux does not detect cycles. It keeps waiting.
fn check(dependent: &Dependent<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let start = ObjectRef::of(dependent.kind, dependent.metadata);
    let all = (!cx.has_deadline()).then(|| cx.cluster.for_advice().all(dependent.kind));
    let groups = all.filter(|all| all.objects().len() > MANY).map(|all| all.summary(CycleGroups::among));
    if groups.as_ref().is_some_and(|groups| !groups.starts.contains(&start.name)) {
        return;
    }
    let is_near = |on: &ObjectRef| groups.as_ref().is_none_or(|it| it.of.get(&on.name) == it.of.get(&start.name));
    let most = if cx.has_deadline() { MAX_FOLLOWED_IN_ADMISSION } else { usize::MAX };
    let cycle = shortest_cycle(&start, most, |at| {
        let targets = |of: &Dependent<'_>| waits_for(of).map(|(_, on)| on).filter(is_near).collect::<Vec<_>>();
        if *at == start {
            return targets(dependent);
        }
        let stored = cx.cluster.ask(&Query::key(at.kind, &at.namespace, &at.name));
        stored.objects().first().and_then(Dependent::of).as_ref().map(targets).unwrap_or_default()
    });
    let Some(cycle) = cycle else { return };
    let entry = waits_for(dependent).find(|(_, on)| Some(on) == cycle.get(1)).map_or(0, |(entry, _)| entry);
    // The object itself names the second member.
    let members = match cycle.iter().skip(2).any(|member| cx.hides(&member.namespace, dependent.metadata)) {
        true => "the loop leads through another namespace".into(),
        false => describe(&cycle),
    };
    let message = format!("These {}s wait for each other, so none can become ready: {members}.", dependent.noun());
    out.warn(path!["spec", "dependsOn", entry], message, "Remove one of these dependsOn entries.").related = cycle;
}

/// `"a" -> "b" -> "a"`.
pub fn describe(cycle: &[ObjectRef]) -> String {
    let name = |member: &ObjectRef| text::qualified(&member.namespace, &member.name);
    let more = (cycle.len() > MAX_NAMED).then(|| format!("{} more", cycle.len() - MAX_NAMED));
    let members = cycle.iter().take(MAX_NAMED).map(name).chain(more).chain(cycle.first().map(name));
    members.collect::<Vec<_>>().join(" -> ")
}

/// The groups of names that all wait for each other. We ignore namespaces, because a file may not set them.
struct CycleGroups {
    of: HashMap<String, usize>,
    starts: HashSet<String>,
}

impl CycleGroups {
    fn among(objects: &[Object]) -> Self {
        let mut graph = DiGraphMap::<&str, ()>::new();
        for dependent in objects.iter().filter_map(Dependent::of) {
            for on in dependent.depends_on.iter().filter(|on| on.ready_expr.is_empty()) {
                graph.add_edge(&dependent.metadata.name, &on.name, ());
            }
        }
        let mut groups = Self { of: HashMap::new(), starts: HashSet::new() };
        for (number, mut names) in kosaraju_scc(&graph).into_iter().enumerate() {
            if names.len() > 1 || names.iter().any(|name| graph.contains_edge(name, name)) {
                names.sort_unstable();
                groups.of.extend(names.iter().map(|name| ((*name).to_owned(), number)));
                names.truncate(if names.len() > MANY { 1 } else { MANY });
                groups.starts.extend(names.into_iter().map(String::from));
            }
        }
        groups
    }
}

fn waits_for(dependent: &Dependent<'_>) -> impl Iterator<Item = (usize, ObjectRef)> {
    let entries = dependent.depends_on.iter().enumerate();
    let real = entries.filter(|(_, on)| on.ready_expr.is_empty() && !dependent.is_itself(on));
    real.map(|(index, on)| (index, dependent.target(on)))
}
