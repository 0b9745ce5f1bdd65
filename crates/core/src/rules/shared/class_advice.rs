//! What to tell someone whose PVC has no StorageClass, or names a class that does not exist.

use super::ownership::lasting;
use crate::model::keys::NAMESPACE_DEFAULT_LABEL;
use crate::rules::prelude::*;

/// How many classes are tried in the search for one that works.
const MAX_TRIED: usize = 20;

/// The name of the PVC's class, if there is no such class and no free PV has that class name.
pub fn missing_class<'a>(resolved: &'a ResolvedClaim<'_>, cx: &Context<'_>) -> Option<&'a str> {
    let name = resolved.volume_class().filter(|name| !name.is_empty() && resolved.class.is_absent())?;
    let unserved = !resolved.claim.picks_volume()
        && cx.cluster.free_volumes(name).is_absent()
        && reserved_volume(resolved.claim, cx).is_absent();
    unserved.then_some(name)
}

/// Whether the class can be recommended: it provisions, and the rules find no fault in its settings.
pub fn is_working(name: &str, cx: &Context<'_>) -> bool {
    let cx = cx.for_advice();
    cx.cluster.ask(&Query::key(Kind::StorageClass, "", name)).objects().iter().any(|object| {
        let mut faults =
            crate::rules::evaluate(object, &cx).into_iter().filter(|fault| !fault.path.starts_with("metadata"));
        object.as_a().is_some_and(|class| !cx.resolve(class).never_provisions())
            && faults.all(|fault| fault.severity == Severity::Warn && fault.effect == Effect::Unnoticed)
    })
}

/// A sentence to append to a message, or nothing.
pub fn existing_classes(cx: &Context<'_>) -> String {
    let classes = cx.cluster.for_advice().all(Kind::StorageClass);
    match text::listed(classes.names()) {
        _ if classes.is_absent() => " The cluster has no StorageClass at all.".into(),
        names if names.is_empty() => names,
        names => format!(" Existing classes: {names}."),
    }
}

/// How to get a default class.
pub fn make_a_default(cx: &Context<'_>) -> Fix {
    let classes = cx.cluster.for_advice().all(Kind::StorageClass);
    let mut names: Vec<_> = classes.names().take(500).collect();
    names.sort_unstable();
    let mut working = names.iter().take(MAX_TRIED).filter(|name| is_working(name, cx));
    let (first, has_choice) = (working.next(), working.next().is_some() || names.len() > MAX_TRIED);
    let (lead, name) = match (first, names.len()) {
        (Some(name), 1) => ("Make the class the default", *name),
        (Some(name), _) => ("Make one of them the default, for example", *name),
        (None, 0) => ("Install a storage driver and make its class the default", "NAME"),
        (None, _) => (
            "No class seems able to create PVs. Check that a class has a real provisioner, an installed driver and \
            valid parameters, or add a class. Then make it the default",
            "NAME",
        ),
    };
    let mut fix = lasting(Fix::run(lead, [Command::annotate(&ObjectRef::class(name), DEFAULT_MARKER, "true")]), cx);
    if first.is_none() || has_choice {
        fix.commands = fix.commands.into_iter().map(Command::as_example).collect();
    }
    Fix { marks_a_default: true, ..fix }
}

/// For a class that does not exist: what to append to the message, and the fix.
pub fn advice_for_missing(name: &str, namespace: &str, cx: &Context<'_>) -> (String, Fix) {
    let cluster = cx.cluster.for_advice();
    let hint = cluster.likely_match(Kind::StorageClass, "", name) + &existing_classes(cx);
    if cluster.namespace_default(namespace).as_deref() == Some(name) {
        let cause = format!(" The name comes from the label {NAMESPACE_DEFAULT_LABEL} of the namespace.{hint}");
        let classes = cluster.all(Kind::StorageClass);
        let fix = match text::near_miss(name, classes.names()).filter(|meant| is_working(meant, cx)) {
            Some(meant) => {
                let label = Edit::set(path!["metadata", "labels", NAMESPACE_DEFAULT_LABEL], meant);
                let command = Command::patch(&ObjectRef::new(Kind::Namespace, "", namespace), vec![label]);
                lasting(Fix::run("Correct the label, and create the PVC again", [command]), cx)
            }
            None => Fix::in_cluster("Create this class. Or correct or remove the label, and create the PVC again."),
        };
        return (cause, fix);
    }
    let fix = match cluster.default_for(namespace).present().filter(|default| is_working(default, cx)) {
        Some(default) => {
            format!(
                "Name a class that exists, or leave the setting out to get the default, {}.",
                text::quoted(&default)
            )
        }
        None => "Name a class that exists, or create this one.".into(),
    };
    (hint, fix.into())
}
