use super::unknown_parameter::rename;
use crate::catalogue::reserved::{SecretKey, SecretPair};
use crate::rules::prelude::*;
use crate::rules::shared::secret_template::{annotation_key, expand};

pub static RULE: Rule = Rule {
    id: "reserved-parameter",
    summary: "A `csi.storage.k8s.io/*` parameter has a mistake",
    severities: Severities::DenyOrWarn,
    effect: Effect::ClaimPending,
    traits: &[Trait::ReadsOnlyText, Trait::Fixable("a misspelt key that is denied")],
    explanation: "The provisioner sidecar reads these keys for every CSI driver. These mistakes are denied: a typo \
        for a real key, a Secret's name without its namespace or the reverse, one setting under two spellings, a name \
        that no Secret can have, and a template token that is not allowed in that key. Any other unknown key with \
        this prefix is a warning, because new releases add keys. A typo in the prefix itself is a warning if the \
        driver ignores unknown keys.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        "parameters:\n  csi.storage.k8s.io/fsType: xfs # bad\n  csi.storage.k8s.io/fstype: xfs # good\n",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Class(check)];

fn check(resolved: &ResolvedClass<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    if !resolved.has_sidecar() {
        return;
    }
    let mut misspelt = Vec::new();
    for (key, real) in resolved.class.parameters.keys().filter_map(|key| Some((key, reserved::misspelt(key)?))) {
        // With a typo in its prefix, the key goes on to the driver.
        let is_refused = key.starts_with(reserved::PREFIX) || resolved.refuses_unknown(key);
        let message =
            format!("The CSI provisioner does not know {}.{}", text::quoted(key), text::did_you_mean(Some(real)));
        let severity = resolved.cap(Severity::deny_if(is_refused));
        let fix = rename(key, real, is_refused && is_sure_typo(key, real), resolved);
        out.add(severity, FieldPath::parameter(key), message, fix).effect(if is_refused {
            Effect::ClaimPending
        } else {
            Effect::Unnoticed
        });
        misspelt.extend(is_refused.then_some(real));
    }
    let mut deny = |key: &str, message: String, fix: Fix| {
        out.add(resolved.cap(Severity::Deny), FieldPath::parameter(key), message, fix);
    };
    let translated =
        resolved.redirect.is_some_and(|(_, to)| to.translates.iter().any(|key| key.eq_ignore_ascii_case("fstype")));
    let fstypes: Vec<_> = reserved::fstypes(resolved.class).map(|(key, _)| key).collect();
    if let ([first, second, ..], false) = (fstypes.as_slice(), translated) {
        let message = format!("{first} and {second} both set the filesystem type, which the CSI provisioner refuses.");
        deny(second, message, format!("Keep only {}.", reserved::FSTYPE).into());
    }
    for pair in reserved::PAIRS.into_iter().filter(|pair| pair.is_read(resolved.class)) {
        secret_pair(resolved, pair, cx, &misspelt, &mut deny);
    }

    let unknown = |key: &&String| key.starts_with(reserved::PREFIX) && !reserved::keys().any(|known| known == *key);
    for key in resolved.class.parameters.keys().filter(unknown).filter(|key| reserved::misspelt(key).is_none()) {
        out.warn(
            FieldPath::parameter(key),
            format!(
                "The CSI provisioner refuses unknown keys with this prefix, and its release 6.2 does not know {}.",
                text::quoted(key)
            ),
            "Remove it, unless your provisioner sidecar is newer and takes it.",
        );
    }
}

fn is_sure_typo(key: &str, real: &str) -> bool {
    fn name(key: &str) -> &str {
        key.rsplit('/').next().unwrap_or(key)
    }
    name(key) == name(real) || text::sure_miss(name(key), reserved::keys().map(name)) == Some(name(real))
}

fn secret_pair(
    resolved: &ResolvedClass<'_>,
    pair: SecretPair,
    cx: &Context<'_>,
    misspelt: &[&str],
    deny: &mut impl FnMut(&str, String, Fix),
) {
    for (half, other, is_name) in [(pair.name, pair.namespace, true), (pair.namespace, pair.name, false)] {
        let Some((key, value)) = half.read(resolved.class) else { continue };
        if other.read(resolved.class).is_none() && !misspelt.contains(&other.key) {
            let message = format!("{key} is set without {}; the CSI provisioner needs both.", other.key);
            deny(key, message, format!("Add {}.", other.key).into());
        }
        if let Some(old) = also_deprecated(resolved, half) {
            deny(
                old,
                format!("{old} and {key} are two spellings of one setting, which the CSI provisioner refuses."),
                format!("Remove {old}.").into(),
            );
        }
        if let Some(problem) = template_problem(value, is_name).filter(|_| !cx.value(value).is_unknown()) {
            let fix = if is_name {
                "Use a Secret's name. It may contain ${pv.name}, ${pvc.name}, ${pvc.namespace} and \
                ${pvc.annotations['KEY']}."
            } else {
                "Use a namespace's name. It may contain ${pv.name} and ${pvc.namespace}."
            };
            deny(key, format!("{key} {problem}."), fix.into());
        }
    }
}

fn also_deprecated(resolved: &ResolvedClass<'_>, half: SecretKey) -> Option<&'static str> {
    half.deprecated
        .filter(|old| resolved.class.parameter(old).is_some() && resolved.class.parameter(half.key).is_some())
}

/// Expands the value with a harmless stand-in for each allowed token.
fn template_problem(value: &str, is_name: bool) -> Option<String> {
    let stand_in = |token: &str| {
        let of_claim = token == "pvc.name" || annotation_key(token).is_some();
        (matches!(token, "pv.name" | "pvc.namespace") || (is_name && of_claim)).then_some("x")
    };
    let expanded = match expand(value, stand_in) {
        Ok(expanded) => expanded,
        Err("") => return Some("has a $ that does not begin a ${token}".into()),
        Err(token) => {
            return Some(format!(
                "uses the token {}, which is not allowed there",
                text::quoted(&format!("${{{token}}}"))
            ));
        }
    };
    let valid = if is_name { is_dns_subdomain(&expanded) } else { is_dns_label(&expanded) };
    let allowed = if is_name {
        "A Secret's name has only lower-case letters, digits, dashes and dots"
    } else {
        "A namespace's name has only lower-case letters, digits and dashes"
    };
    // The value is not shown: the usual mistake is to put the password itself here.
    (!valid).then(|| format!("is not a valid name. {allowed}"))
}
