use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "misplaced-field",
    summary: "A top-level field is indented under `parameters`",
    severities: Severities::DenyOrWarn,
    effect: Effect::Unnoticed,
    traits: &[
        Trait::AppliesToFragment,
        Trait::AboutKey,
        Trait::Fixable("a misplaced field, unless the top-level field has another value"),
    ],
    explanation: "Kubernetes passes `parameters` to the driver without reading them, and you cannot edit them later. \
        The StorageClass is denied if the driver rejects unknown keys, or if the misplaced value differs from the \
        default that applies instead. For example, a misplaced `Retain` silently means `Delete`, which loses data. If \
        the top-level field is also set, the top-level value applies. `mountOptions` is a warning for a driver that \
        is not in the catalogue, because some drivers accept it as a parameter.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        "parameters:\n  type: gp3\n  reclaimPolicy: Retain # bad\nreclaimPolicy: Retain # good\n",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Class(check)];

const FIELDS: [&str; 5] =
    ["reclaimPolicy", "volumeBindingMode", "allowVolumeExpansion", "mountOptions", "allowedTopologies"];

/// The top-level field that this parameter was meant to be.
pub(super) fn field_for(resolved: &ResolvedClass<'_>, key: &str) -> Option<&'static str> {
    let field = FIELDS.into_iter().find(|field| field.eq_ignore_ascii_case(key))?;
    resolved.driver.is_none_or(|driver| driver.parameter(key).is_none()).then_some(field)
}

fn check(resolved: &ResolvedClass<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let class = resolved.class;
    for (key, value) in &class.parameters {
        let Some(field) = field_for(resolved, key) else { continue };
        let overruled = overruled_by(class, field, value).filter(|_| !cx.value(value).is_unknown());
        let is_explicit = is_explicit(class, field, cx);
        let refused = resolved.refuses_unknown(key);
        let (severity, effect) = match &overruled {
            _ if refused => (
                resolved.cap(Severity::Deny),
                format!("{} refuses it there, so no PVC would be provisioned", resolved.provisioner()),
            ),
            _ if field == "mountOptions" && resolved.driver.is_none() => {
                (Severity::Warn, "unless the driver takes a parameter of that name, it has no effect".into())
            }
            Some(actual) => {
                let is_intended = is_explicit && class.written(field) != Some("Delete");
                (Severity::deny_if(!is_intended), format!("it has no effect there, so the class has {actual}"))
            }
            None => (Severity::Warn, "it has no effect there".into()),
        };
        let mut fix = match overruled {
            _ if !is_explicit && cx.is_in_values => Fix {
                summary: format!("Move {field} out of parameters, one level up."),
                yaml: None,
                ..move_out(resolved, key, field, cx)
            },
            _ if !is_explicit => move_out(resolved, key, field, cx),
            conflict => keep_top_level(key, field, conflict),
        };
        fix.is_safe &= field != "mountOptions" || resolved.driver.is_some();
        // A chart's own default may be Retain.
        fix.is_safe &= !(cx.is_in_values && value.trim().eq_ignore_ascii_case("Delete"));
        let message = format!("{field} is a top-level field, but it is indented under parameters; {effect}.");
        let finding = out.add(severity, FieldPath::parameter(key), message, fix);
        finding.effect(if refused { Effect::ClaimPending } else { Effect::Unnoticed });
    }
}

/// Whether the author also set the top-level field. The API server fills in defaults, so after that only a value other
/// than the default proves it.
fn is_explicit(class: &Class, field: &str, cx: &Context<'_>) -> bool {
    match field {
        "allowVolumeExpansion" => class.allow_volume_expansion,
        "mountOptions" => !class.mount_options.is_empty(),
        "allowedTopologies" => !class.allowed_topologies.is_empty(),
        _ => class.written(field).is_some_and(|value| cx.is_as_written() || !["Delete", "Immediate"].contains(&value)),
    }
}

/// What is in effect, if it is not what the misplaced value asks for.
fn overruled_by(class: &Class, field: &str, value: &str) -> Option<String> {
    let differs =
        |actual: &str| (!actual.eq_ignore_ascii_case(value.trim())).then(|| format!("{field}: {}", text::yaml(actual)));
    match field {
        _ if value.trim().is_empty() => None,
        "reclaimPolicy" => differs(class.reclaim_policy()),
        "volumeBindingMode" => differs(class.binding_mode()),
        "allowVolumeExpansion" => {
            let actual = class.allow_volume_expansion;
            (text::intent(value) != Some(actual)).then(|| format!("{field}: {actual}"))
        }
        "mountOptions" => {
            let applied = |option| class.mount_options.iter().flat_map(|line| options(line)).any(|own| own == option);
            (!options(value).all(applied)).then(|| "none of these mount options".into())
        }
        _ => class.allowed_topologies.is_empty().then(|| "no limit on its topology".into()),
    }
}

fn options(list: &str) -> impl Iterator<Item = &str> {
    list.split([',', ' ', '\n', '[', ']', '"']).filter(|option| !option.is_empty() && *option != "-")
}

fn keep_top_level(key: &str, field: &str, conflict: Option<String>) -> Fix {
    let remove = [Edit::Remove { path: FieldPath::parameter(key) }];
    match conflict {
        // Two lists of topologies are not compared.
        None => Fix::new(format!("Remove {field} from parameters: the top-level one says the same."))
            .editing(field != "allowedTopologies", remove),
        Some(_) if field == "mountOptions" => Fix::new(
            "Remove mountOptions from parameters. It conflicts with the top-level list, which stays. Add the options \
            that you need to that list.",
        ),
        Some(actual) => {
            Fix::new(format!("Remove {field} from parameters. It conflicts with the top-level {actual}, which stays."))
                .suggesting(remove)
        }
    }
}

/// The other parameters are left out of the YAML, as some drivers take credentials there.
fn move_out(resolved: &ResolvedClass<'_>, key: &str, field: &'static str, cx: &Context<'_>) -> Fix {
    let class = resolved.class;
    let value = class.parameter(key).and_then(|value| top_level_value(field, value));
    let shown = match &value {
        Some(Value::String(word)) => word.clone(),
        Some(Value::Array(options)) => {
            format!("[{}]", options.iter().filter_map(Value::as_str).map(text::yaml).collect::<Vec<_>>().join(", "))
        }
        Some(other) => other.to_string(),
        None if field == "allowedTopologies" => "# the list of matchLabelExpressions".into(),
        None if field == "mountOptions" => "# the same options, as a list".into(),
        None => "# a value that Kubernetes accepts".into(),
    };
    // A Kustomize patch may have no provisioner.
    let provisioner =
        (!class.provisioner.is_empty()).then(|| format!("provisioner: {}\n", text::yaml(&class.provisioner)));
    let has_others = class.parameters.keys().any(|other| field_for(resolved, other).is_none());
    let others = if has_others { "parameters:\n  # the other parameters, as before\n" } else { "" };
    let fix = Fix::new(format!("Move {field} out of parameters, level with provisioner."))
        .showing(format!("{}{others}{field}: {shown}", provisioner.unwrap_or_default()));
    // A list in a file reads as its JSON. It moves as it is, and is not shown.
    let list = class.parameter(key).and_then(|value| serde_json::from_str(value).ok()).filter(Value::is_array);
    let list = list.filter(|_| cx.is_as_written() && ["mountOptions", "allowedTopologies"].contains(&field));
    let edits =
        list.or(value).map(|value| [Edit::Remove { path: FieldPath::parameter(key) }, Edit::set(path![field], value)]);
    fix.safely(edits.into_iter().flatten())
}

fn top_level_value(field: &str, value: &str) -> Option<Value> {
    /// The value of any other mount option could be a credential.
    const PLAIN_OPTIONS: [&str; 12] = [
        "vers",
        "nfsvers",
        "uid",
        "gid",
        "dir_mode",
        "file_mode",
        "rsize",
        "wsize",
        "timeo",
        "retrans",
        "actimeo",
        "nconnect",
    ];
    let one_of =
        |known: [&str; 2]| known.into_iter().find(|known| known.eq_ignore_ascii_case(value.trim())).map(Value::from);
    let is_plain = |option: &str| option.split_once('=').is_none_or(|(name, _)| PLAIN_OPTIONS.contains(&name));
    match field {
        "reclaimPolicy" => one_of(["Retain", "Delete"]),
        "volumeBindingMode" => one_of(["WaitForFirstConsumer", "Immediate"]),
        "allowVolumeExpansion" => text::intent(value).map(Value::from),
        "mountOptions" if value.len() <= 500 && options(value).all(is_plain) => Some(options(value).collect()),
        _ => None,
    }
}
