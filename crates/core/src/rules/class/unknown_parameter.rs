use super::misplaced_field;
use crate::catalogue::Parameter;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "unknown-parameter",
    summary: "The driver does not know a parameter",
    severities: Severities::DenyOrWarn,
    effect: Effect::ClaimPending,
    traits: &[Trait::AppliesToFragment, Trait::AboutKey, Trait::Fixable("a misspelt key that is denied")],
    explanation: "Some drivers reject unknown keys. For these drivers, a key is denied if it is a likely typo for a \
        real key, if the catalogue says that every release rejects it, or if an in-tree plugin receives it. Any other \
        unknown key is a warning, even a key of another driver, because your driver may be newer than the catalogue. \
        Other drivers ignore unknown keys. For these drivers, a likely typo is a warning. So is a setting that the \
        driver reads from somewhere else, such as `BasePath` for `openebs.io/local`.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        "parameters:\n  throughtput: \"250\" # bad\n  throughput: \"250\" # good\n",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Class(check)];

fn check(resolved: &ResolvedClass<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    // Where translation drops unknown keys, the plugin's keys are the known keys.
    let reader =
        if resolved.drops_unknown_keys() { resolved.redirect.map(|(plugin, _)| plugin) } else { resolved.driver };
    let Some(driver) = reader else { return };
    let name = resolved.provisioner();
    for (key, _) in resolved.driver_parameters() {
        let (path, shown) = (|| FieldPath::parameter(key), || text::quoted(key));
        if let Some(spec) = driver.parameter(key) {
            if let Some(release) = &spec.removed_in {
                let message = format!("{name} refuses the key {} from its release {release} on.", shown());
                out.warn(path(), message, Fix::new("Remove it.").suggesting([Edit::Remove { path: path() }]));
            }
            continue;
        }
        let is_judged_elsewhere = misplaced_field::field_for(resolved, key).is_some()
            || (resolved.has_sidecar() && reserved::misspelt(key).is_some());
        if is_judged_elsewhere || cx.value(key).is_unknown() {
            continue;
        }
        let current_spelling = reserved::replacement_for(key).filter(|_| resolved.has_sidecar());
        let nearest = nearest_key(key, driver, resolved);
        if let Some(ignored) = driver.ignoring(key) {
            let message = format!("{name} does not read the parameter {}, so {}.", shown(), ignored.result);
            out.warn(path(), message, &ignored.fix).effect(Effect::Unnoticed);
        } else if resolved.refuses_unknown(key) {
            let (severity, message, fix) = refusal(key, current_spelling.or(nearest), driver, resolved, cx);
            out.add(resolved.cap(severity), path(), message, fix);
        } else if let Some(nearest) = nearest.filter(|_| current_spelling.is_none()) {
            let message = format!("{name} ignores the unknown key {}.{}", shown(), text::did_you_mean(Some(nearest)));
            out.warn(path(), message, rename(key, nearest, false, resolved)).effect(Effect::Unnoticed);
        }
    }
}

fn refusal(
    key: &str,
    meant: Option<&str>,
    driver: &Driver,
    resolved: &ResolvedClass<'_>,
    cx: &Context<'_>,
) -> (Severity, String, Fix) {
    let (name, shown) = (resolved.provisioner(), text::quoted(key));
    let refusal = format!("{name} refuses the unknown key {shown}, so no PVC would be provisioned.");
    let owner = cx.catalogue.owner_of(key).map(|owner| format!(" The key belongs to {owner}.")).unwrap_or_default();
    let current_keys =
        driver.parameters.iter().filter(|(_, spec)| spec.removed_in.is_none()).map(|(key, _)| key.as_str());
    let remove = format!("Remove it. The driver takes {}.", current_keys.collect::<Vec<_>>().join(", "));
    if let Some(meant) = meant {
        let is_sure = reserved::replacement_for(key) == Some(meant)
            || text::sure_miss(key, driver.keys().chain((meant == reserved::FSTYPE).then_some("fstype"))).is_some();
        (Severity::Deny, refusal + &text::did_you_mean(Some(meant)), rename(key, meant, is_sure, resolved))
    } else if ["zone", "zones"].iter().any(|zone| zone.eq_ignore_ascii_case(key)) {
        (Severity::Deny, refusal, "Remove it, and name the zones in allowedTopologies.".into())
    } else if driver.in_tree.is_some() || driver.refused_keys.iter().any(|known| known.eq_ignore_ascii_case(key)) {
        (Severity::Deny, refusal + &owner, remove.into())
    } else {
        let message =
            format!("{name} refuses unknown keys, and its release {} does not know {shown}.{owner}", driver.version);
        (
            Severity::Warn,
            message,
            format!("Check that your driver is newer and accepts the key. If not: {remove}").into(),
        )
    }
}

/// `is_sure` means that the driver rejects the key, and only one real key can be meant. An ignored key is never sure,
/// because the class works as it is and the real key may delete data.
pub(super) fn rename(key: &str, to: &str, is_sure: bool, resolved: &ResolvedClass<'_>) -> Fix {
    let is_prefix = resolved.driver.and_then(|driver| driver.parameter(to)).is_some_and(|spec| spec.prefix);
    let edit = Edit::Move { from: FieldPath::parameter(key), to: FieldPath::parameter(to) };
    let (fix, is_denied) = (Fix::new(format!("Rename it to {to}.")), resolved.cap(Severity::Deny) == Severity::Deny);
    if is_prefix || resolved.class.parameter(to).is_some() { fix } else { fix.editing(is_sure && is_denied, [edit]) }
}

/// A near miss is a typo only if the real key is not there as well.
fn nearest_key<'a>(key: &str, driver: &'a Driver, resolved: &ResolvedClass<'_>) -> Option<&'a str> {
    let prefix = |(known, spec): (&'a String, &Parameter)| {
        let miscased = key.get(..known.len()).is_some_and(|start| start.eq_ignore_ascii_case(known));
        (spec.prefix && miscased).then_some(known.as_str())
    };
    let fstype = driver.is_csi().then_some("fstype");
    let nearest =
        text::near_miss(key, driver.keys().chain(fstype)).or_else(|| driver.parameters.iter().find_map(prefix))?;
    if Some(nearest) == fstype && driver.parameter(nearest).is_none() {
        return Some(reserved::FSTYPE);
    }
    let is_sibling = !resolved.refuses_unknown(key) && driver.is_set(nearest, resolved.class);
    (!is_sibling).then_some(nearest)
}
