//! Storage settings that the chart never reads. If the text of the templates does not settle this, we render the chart
//! again with another value. If nothing changes, the setting has no effect.

use serde_json::Map;

use super::command::{HelmTemplate, RenderResult};
use super::keys::{Key, Keys};
use crate::check::location::has_word;
use crate::check::objects::installs::{Declared, is_storage_section};
use crate::prelude::*;
use crate::rules::files::chart_unknown_value;
use crate::rules::shared::cautions;

/// Each probe is one run of Helm.
const MAX_PROBES: usize = 8;
/// Added to a number, or to the front of a string. Any output that contains the value gets longer, even if encoded.
const MARK: i64 = 917_000_000;

/// In the form of [`text::folded`].
#[rustfmt::skip]
const ANYWHERE: [&str; 8] = [
    "storageclass", "storageclassname", "existingclaim", "claimname", "accessmode", "accessmodes", "fsgroup", "mountpath",
];

pub struct Probe<'a> {
    pub template: &'a HelmTemplate<'a>,
    /// What it has rendered.
    pub output: &'a str,
    pub declared: &'a Declared,
    pub keys: &'a Keys<'a>,
    /// A repository may give all its charts the same `global`, of which each reads a part.
    pub includes_global: bool,
    pub shown: &'a dyn Fn(&FieldPath) -> FieldPath,
}

struct Suspect {
    setting: FieldPath,
    cause: Cause,
}

#[derive(Clone, PartialEq)]
enum Cause {
    /// The chart does not have this key, which is the setting's or one above it.
    Unknown(FieldPath),
    /// The chart has this section turned off, and the values do not turn it on.
    Off(FieldPath),
}

impl Probe<'_> {
    /// The paths of the findings are relative to the values.
    pub fn run(&self, findings: &mut Vec<Finding>) -> anyhow::Result<()> {
        let mut suspects = Vec::new();
        self.collect(&self.declared.install.values.merged, Some(&self.keys.root), &path![], None, &mut suspects);
        let (mut settled, mut probes) = (Vec::new(), 0);
        for Suspect { setting, cause } in suspects {
            let is_reported = findings.iter().any(|known| setting.0.starts_with(&known.path.0));
            if is_reported || settled.contains(&cause) || probes == MAX_PROBES {
                continue;
            }
            probes += 1;
            if !self.has_effect(&setting)? {
                findings.push(self.finding(setting, &cause));
                settled.push(cause);
            }
        }
        Ok(())
    }

    fn collect(
        &self,
        value: &Value,
        key: Option<&Key<'_>>,
        at: &FieldPath,
        cause: Option<&Cause>,
        out: &mut Vec<Suspect>,
    ) {
        match value {
            Value::Object(section) => self.collect_in(section, key, at, cause, out),
            Value::Array(items) if items.iter().any(Value::is_object) => {
                // The fields of a list's items are not among the chart's keys.
                for (index, item) in items.iter().enumerate().filter(|_| cause.is_some()) {
                    self.collect(item, None, &at.join(path![index]), cause, out);
                }
            }
            _ if is_setting(at) && !self.is_in_output(value) => {
                out.extend(cause.map(|cause| Suspect { setting: at.clone(), cause: cause.clone() }));
            }
            _ => {}
        }
    }

    fn collect_in(
        &self,
        section: &Map<String, Value>,
        key: Option<&Key<'_>>,
        at: &FieldPath,
        cause: Option<&Cause>,
        out: &mut Vec<Suspect>,
    ) {
        let child = |name: &str| key.and_then(|key| key.children.get(name));
        let switches = ["enabled", "create", "install"];
        let is_off = |name: &&str| section.get(*name).or_else(|| child(name)?.default) == Some(&Value::Bool(false));
        let off = Cause::Off(at.clone());
        let cause = match switches.into_iter().find(is_off) {
            Some("enabled")
                if !self.is_given(&at.join(path!["enabled"]))
                    && at.keys().next_back().is_some_and(is_storage_section) =>
            {
                Some(&off)
            }
            Some(_) => return,
            None => cause,
        };
        // An existing PVC, or a volume of another type, does not use the settings for a new PVC.
        let is_existing = ["existingClaim", "type"].iter().any(|name| {
            section
                .get(*name)
                .and_then(Value::as_str)
                .is_some_and(|it| !["", "pvc", "persistentVolumeClaim"].contains(&it))
        });
        for (name, value) in section {
            let (at, own) = (at.join(path![name]), child(name));
            // The chart's own defaults may have settings for a section that they turn off.
            let is_default = cause == Some(&off) && section.contains_key("enabled") && !self.is_given(&at);
            if is_default
                || self.declared.is_for_anchors(name, &at)
                || (name == "global" && !self.includes_global)
                || (is_existing && !value.is_object() && name != "existingClaim")
            {
                continue;
            }
            // A map that is written out whole accepts any key. If it is not in the output, its component is not in use.
            let is_open = key.is_some_and(|key| key.used.dumped && !key.is_root);
            let unknown = (own.is_none() && !is_open && cause.is_none()).then(|| Cause::Unknown(at.clone()));
            if own.is_some() || !is_open {
                self.collect(value, own, &at, unknown.as_ref().or(cause), out);
            }
        }
    }

    fn is_given(&self, path: &FieldPath) -> bool {
        path.find_in(self.template.values).is_some()
    }

    /// If the value is in the output, the user has what they asked for. An empty or unknown value counts too, because
    /// we cannot test it.
    fn is_in_output(&self, value: &Value) -> bool {
        json::texts(value)
            .all(|text| text.is_empty() || text == "-" || is_placeholder(&text) || has_word(self.output, &text))
    }

    fn has_effect(&self, setting: &FieldPath) -> anyhow::Result<bool> {
        let (all, mut values) = (&self.declared.install.values.merged, self.template.values.clone());
        // A list is replaced whole, so one in the chart's own defaults has to be given.
        let list = FieldPath(setting.0.iter().take_while(|step| matches!(step, Step::Key(_))).cloned().collect());
        *list.slot_in(&mut values) = list.find_in(all).cloned().unwrap_or_default();
        mark(setting.slot_in(&mut values));
        Ok(match (HelmTemplate { values: &values, ..self.template.clone() }).run()? {
            RenderResult::Rendered(output) => output.len() != self.output.len(),
            _ => true,
        })
    }

    fn finding(&self, setting: FieldPath, cause: &Cause) -> Finding {
        let name = (self.shown)(&setting);
        let (message, fix) = match cause {
            Cause::Off(section) => {
                let section = (self.shown)(section);
                (
                    format!("The value {name} has no effect, as the chart has {section}.enabled: false by default."),
                    format!("Set {section}.enabled: true, or remove the setting."),
                )
            }
            Cause::Unknown(unknown) => {
                let elsewhere =
                    [unknown, &setting].into_iter().find_map(|path| self.keys.root.find(path.keys().next_back()?));
                let fix = match elsewhere {
                    Some(keys) => format!("Remove it, or move it: the chart has a key {}.", quoted(&keys.join("."))),
                    None => "Remove it, or see the chart's values.yaml for where it belongs.".into(),
                };
                (
                    format!(
                        "The chart never reads {name}, so it has no effect: a different value renders the same objects."
                    ),
                    fix,
                )
            }
        };
        let mut finding = Finding::new(&chart_unknown_value::RULE, Severity::Warn, setting, message, fix);
        finding.fix.alternatives.push(cautions::KEEP_RELEASE.into());
        finding
    }
}

fn is_setting(path: &FieldPath) -> bool {
    let mut keys = path.keys().rev().map(text::folded);
    let (key, parent) = (keys.next().unwrap_or_default(), keys.next().unwrap_or_default());
    match key.as_str() {
        "size" | "subpath" => {
            is_storage_section(&parent) || keys.next().is_some_and(|above| is_storage_section(&above))
        }
        "storage" => parent == "requests",
        "path" => parent == "hostpath" || parent == "nfs",
        key => ANYWHERE.contains(&key),
    }
}

fn mark(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(mark),
        Value::String(text) => text.insert_str(usize::from(text.starts_with('/')), &MARK.to_string()),
        _ => *value = value.as_i64().unwrap_or(0).saturating_add(MARK).into(),
    }
}
