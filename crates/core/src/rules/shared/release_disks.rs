//! Pairs a HelmRelease's values with the stored PVCs and claim templates that came from them. The chart is not
//! available, so each pair needs evidence: the earlier value matches, the name matches, or there is only one of each.

use std::fmt;

use super::chart_claims::ChartClaims;
use super::helm_values::{each_section, text_at};
use super::release_settings::{Field, MAX_SETTINGS, Setting, before, has_text, owner_words, section_in};
use super::storage_values::{is_persistence, is_persistence_key, may_make_claim};
use crate::rules::prelude::*;
use crate::view::Answer;

#[derive(Clone, Copy)]
pub enum Disk<'a> {
    Claim(&'a Claim),
    Template(&'a Workload, &'a ClaimTemplate),
}

impl<'a> Disk<'a> {
    pub fn claim(self) -> &'a Claim {
        match self {
            Self::Claim(claim) => claim,
            Self::Template(_, template) => &template.claim,
        }
    }

    pub fn reference(self) -> ObjectRef {
        match self {
            Self::Claim(claim) => ObjectRef::of(Kind::PersistentVolumeClaim, &claim.metadata),
            Self::Template(set, _) => set.reference(),
        }
    }
}

impl fmt::Display for Disk<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Claim(claim) => write!(f, "the PVC {}", text::quoted(&claim.metadata.name)),
            Self::Template(set, _) => {
                write!(f, "an entry in the volumeClaimTemplates of {}", text::quoted(&set.metadata.name))
            }
        }
    }
}

/// The release's own objects. An operator can copy Helm's annotations to the objects that it creates, so objects with a
/// controller are left out.
pub fn own(kind: Kind, release: &Release, cx: &Context<'_>) -> Answer {
    let all = cx.cluster.filtered(kind, Filter::OfHelmRelease, release.target_namespace(), &release.release_name());
    let is_own = |object: &&Object| object.meta().controller().is_none() && object.meta().deletion_timestamp.is_none();
    Answer::new(all.objects().iter().filter(is_own).cloned().collect(), all.complete)
}

pub fn own_claims(release: &Release, cx: &Context<'_>) -> Answer {
    own(Kind::PersistentVolumeClaim, release, cx)
}

struct Disks<'a> {
    release: &'a Release,
    before: Option<&'a Release>,
    claims: Answer,
    sets: Answer,
}

impl<'a> Disks<'a> {
    fn of(release: &'a Release, cx: &Context<'a>) -> Self {
        Self { release, before: before(cx), claims: own_claims(release, cx), sets: own(Kind::StatefulSet, release, cx) }
    }

    fn iter(&self) -> impl Iterator<Item = Disk<'_>> + Clone {
        let templates = self.sets.iter::<Workload>().flat_map(|set| {
            set.templates.iter().filter(|template| !template.ephemeral).map(move |own| Disk::Template(set, own))
        });
        self.claims.iter().map(Disk::Claim).chain(templates)
    }

    /// The disk of the setting at `path`. `had` recognises the disk by an earlier value. `is_taken` says that a disk
    /// belongs to another setting. `may_guess` allows weaker evidence for a disk.
    fn find(
        &self,
        path: &FieldPath,
        had: impl Fn(Disk<'_>) -> bool,
        is_taken: impl Fn(Disk<'_>) -> bool,
        may_guess: impl Fn(Disk<'_>) -> bool,
    ) -> Option<Disk<'_>> {
        let words = owner_words(path);
        let is_named = |disk: &Disk<'_>| self.is_named(disk.claim().metadata.name.as_str(), &words);
        let known = self.iter().filter(|disk| had(*disk));
        if known.clone().next().is_some() {
            return only(known.clone().filter(is_named)).or(only(known).filter(|disk| !is_taken(*disk)));
        }
        let open = self.iter().filter(|disk| may_guess(*disk) && !is_taken(*disk));
        let unnamed = open.clone().filter(|disk| self.was_on(path) && !self.is_of_other_section(*disk, path));
        only(open.filter(is_named))
            .or(only(unnamed.clone()))
            .or(only(unnamed.filter(|disk| words.is_empty() && matches!(disk, Disk::Claim(_)))))
    }

    fn is_named(&self, name: &str, words: &[String]) -> bool {
        let name = text::folded(&name.replacen(&self.release.release_name(), "", 1));
        !words.is_empty() && words.iter().all(|word| name.contains(word))
    }

    /// A section that is new, or newly turned on, creates a new disk. The chart's main section may have been on by
    /// default.
    fn was_on(&self, path: &FieldPath) -> bool {
        self.before.is_none_or(|before| {
            section_in(before, path).map_or(owner_words(path).is_empty(), |section| section["enabled"] != false)
        })
    }

    /// Whether the disk is named after another top-level section, such as a subchart's.
    fn is_of_other_section(&self, disk: Disk<'_>, path: &FieldPath) -> bool {
        let sections = self.release.spec.values.as_object().into_iter().flatten();
        let mut others = sections.filter(|(key, value)| value.is_object() && path.keys().all(|own| own != *key));
        others.any(|(key, _)| self.is_named(&disk.reference().name, &[text::folded(key)]))
    }
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

/// Visits each setting of this field that its disk does not agree with.
pub fn each_change(release: &Release, field: Field, cx: &Context<'_>, mut visit: impl FnMut(&Setting<'_>, Disk<'_>)) {
    let (new, old) = (field.settings(release), field.settings(before(cx).unwrap_or(release)));
    // The webhook makes no live read for an update that leaves these values alone.
    let is_skipped = |setting: &&Setting<'_>| cx.judges_each_change() && cx.before.is_some() && old.contains(setting);
    if release.is_remote() || new.len() > MAX_SETTINGS || new.iter().all(|setting| is_skipped(&setting)) {
        return;
    }
    let disks = Disks::of(release, cx);
    for setting in new.iter().filter(|setting| !is_skipped(setting)) {
        let earlier = old.iter().find(|earlier| earlier.path == setting.path);
        let agrees = |disk: Disk<'_>, setting: &Setting<'_>| field.agrees(disk.claim(), setting.value);
        let is_met = disks.iter().any(|disk| agrees(disk, setting));
        // If the release is ready, its templates already have its values. A PVC may have been grown by hand since.
        let is_deployed = earlier.is_some() && before(cx).unwrap_or(release).is_ready();
        let found = disks.find(
            &setting.path,
            |disk| earlier.is_some_and(|earlier| agrees(disk, earlier)),
            |disk| new.iter().any(|other| other.path != setting.path && agrees(disk, other)),
            |disk| {
                setting.is_usual
                    && !is_met
                    && !(is_deployed && (field != Field::Size || matches!(disk, Disk::Template(..))))
            },
        );
        found.filter(|disk| !agrees(*disk, setting)).into_iter().for_each(|disk| visit(setting, disk));
    }
}

/// The `enabled` keys of persistence that have this value now, and did not have it before.
fn switched(release: &Release, to: bool, cx: &Context<'_>) -> Vec<FieldPath> {
    let mut paths = Vec::new();
    each_section(&release.spec.values, &mut |place, parent| {
        let is_storage = |key: &str| is_persistence_key(key) || is_persistence_key(place.name());
        for (key, section) in parent.iter().filter(|(key, section)| section["enabled"] == to && is_storage(key)) {
            let path = place.field(key).join(path!["enabled"]);
            let earlier = before(cx).and_then(|before| section_in(before, &path)).unwrap_or(&Value::Null);
            let makes_claim =
                |section: &Value| section.as_object().is_none_or(|section| may_make_claim(place, section));
            paths.extend((earlier["enabled"] != to && makes_claim(if to { section } else { earlier })).then_some(path));
        }
    });
    paths
}

/// Visits each disk that the chart will no longer render, with the `enabled` or `existingClaim` that causes it.
pub fn each_dropped(release: &Release, cx: &Context<'_>, mut visit: impl FnMut(&FieldPath, Disk<'_>)) {
    let mut stops: Vec<_> = switched(release, false, cx).into_iter().map(|path| (path, None)).collect();
    each_section(&release.spec.values, &mut |place, section| {
        if let Some(name) = text_at(section, "existingClaim").filter(|_| is_persistence(place)) {
            let path = place.field("existingClaim");
            let earlier = before(cx).and_then(|before| section_in(before, &path)?.as_object());
            stops.extend(earlier.is_none_or(|earlier| may_make_claim(place, earlier)).then_some((path, Some(name))));
        }
    });
    // Without earlier values, the change can still be pending only if the release is not ready.
    let is_settled = cx.before.is_none() && (release.is_ready() || cx.judges_each_change());
    // Charts take extra manifests as values, and the PVC may be among them.
    let renders_claims = || has_text(&release.spec.values, Kind::PersistentVolumeClaim.name());
    if stops.is_empty() || stops.len() > MAX_SETTINGS || is_settled || release.is_remote() || renders_claims() {
        return;
    }
    let (disks, sizes) = (Disks::of(release, cx), Field::Size.settings(release));
    for (path, existing) in stops {
        let earlier = before(cx).and_then(|before| section_in(before, &path)?["size"].as_str());
        let is_existing = |disk: Disk<'_>| matches!(disk, Disk::Claim(claim) if existing == Some(&claim.metadata.name));
        let is_main = path.keys().rev().nth(1).is_some_and(is_persistence_key);
        let found = disks.find(
            &path,
            |disk| match disks.iter().any(is_existing) {
                true => is_existing(disk) && disks.was_on(&path),
                false => earlier.is_some_and(|size| Field::Size.agrees(disk.claim(), size)),
            },
            |disk| sizes.iter().any(|size| Field::Size.agrees(disk.claim(), size.value)),
            |disk| {
                is_main && (cx.before.is_some() || (matches!(disk, Disk::Claim(_)) && owner_words(&path).is_empty()))
            },
        );
        found.into_iter().for_each(|disk| visit(&path, disk));
    }
}

/// Visits each disk that has the release's full name, if `fullnameOverride` changes that. A subchart's disk has another
/// name.
pub fn each_renamed(release: &Release, cx: &Context<'_>, mut visit: impl FnMut(&FieldPath, Disk<'_>)) {
    let Some(before) = before(cx).filter(|_| !release.is_remote()) else { return };
    let written = |of: &Release| {
        let all = [path!["fullnameOverride"], path!["global", "fullnameOverride"]].into_iter();
        all.filter_map(|path| Some((path.find_in(&of.spec.values)?.as_str()?.to_owned(), path)))
            .find(|it| !it.0.is_empty())
    };
    let (old, new) = (written(before), written(release));
    let Some((_, field)) = new.as_ref().or(old.as_ref()) else { return };
    let [old, new] = [&old, &new].map(|it| it.as_ref().map(|(name, _)| name.as_str()));
    if old == new || cx.any_unknown(old.into_iter().chain(new)) {
        return;
    }
    // Without an override, a chart takes the release's name, usually followed by the chart's name.
    let own = release.release_name();
    let defaults = [format!("{own}-{}", Chart::of(release).name.unwrap_or_default()), own];
    let is_suffix = |suffix: &str| {
        ["data", "pvc", "storage", "config"].contains(&suffix)
            || release.spec.values["persistence"].get(suffix).is_some()
    };
    let has = |name: &str, full_name: Option<&str>| {
        let mut full_names =
            full_name.into_iter().chain(defaults.iter().map(String::as_str).filter(|_| full_name.is_none()));
        full_names.any(|full| {
            name.strip_prefix(full).is_some_and(|rest| rest.is_empty() || rest.strip_prefix('-').is_some_and(is_suffix))
        })
    };
    let is_replaced = |name: &str| ChartClaims::of(&release.spec.values).existing.iter().any(|(_, own)| *own == name);
    for disk in Disks::of(release, cx).iter() {
        let name = disk.reference().name;
        if has(&name, old) && !has(&name, new) && !is_replaced(&name) {
            visit(&path!["spec", "values"].join(field.clone()), disk);
        }
    }
}

/// Visits each StatefulSet whose claim template gets other labels, annotations or the like.
pub fn each_relabelled(release: &Release, cx: &Context<'_>, mut visit: impl FnMut(&FieldPath, &Workload)) {
    let Some(before) = before(cx).filter(|_| !release.is_remote()) else { return };
    let mut paths = Vec::new();
    each_section(&release.spec.values, &mut |place, section| {
        let is_main = is_persistence_key(place.name()) && may_make_claim(place, section);
        for key in ["labels", "annotations", "selector"].into_iter().filter(|_| is_main) {
            let path = place.field(key);
            let [old, new] = [section_in(before, &path).and_then(|earlier| earlier.get(key)), section.get(key)]
                .map(|value| value?.as_object().filter(|map| !map.is_empty()));
            paths.extend((old != new).then_some(path));
        }
    });
    if paths.is_empty() || paths.len() > MAX_SETTINGS {
        return;
    }
    let disks = Disks::of(release, cx);
    for path in &paths {
        if let Some(Disk::Template(set, _)) = disks.find(path, |_| false, |_| false, |_| true) {
            visit(path, set);
        }
    }
}

/// Visits each StatefulSet without PVCs for which persistence is turned on.
pub fn each_gaining_template(release: &Release, cx: &Context<'_>, mut visit: impl FnMut(&FieldPath, &Workload)) {
    let mut paths = switched(release, true, cx);
    paths.retain(|path| path.keys().rev().nth(1).is_some_and(is_persistence_key));
    if paths.is_empty() || paths.len() > MAX_SETTINGS || cx.before.is_none() || release.is_remote() {
        return;
    }
    let disks = Disks::of(release, cx);
    let is_bare = |set: &&Workload| set.templates.is_empty() && set.named_claims().next().is_none();
    for path in &paths {
        let (sets, words) = (disks.sets.iter::<Workload>(), owner_words(path));
        let is_alone = |_: &&Workload| words.is_empty() && own(Kind::Deployment, release, cx).is_absent();
        let named = only(sets.clone().filter(|set| disks.is_named(&set.metadata.name, &words)));
        named.or_else(|| only(sets).filter(is_alone)).filter(is_bare).into_iter().for_each(|set| visit(path, set));
    }
}
