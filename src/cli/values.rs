//! The values of flags that several commands take.

use std::time::Duration;

use crate::model::{Kind, ObjectRef, is_dns_label, is_dns_subdomain, parse_duration};

pub const DAY: u64 = 86_400;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
}

pub fn duration<const MIN: u64, const MAX: u64>(text: &str) -> Result<Duration, String> {
    let duration = parse_duration(text).map_err(|error| format!("{error}; write it as 60s or 2m"))?;
    let range = Duration::from_secs(MIN)..=Duration::from_secs(MAX);
    range.contains(&duration).then_some(duration).ok_or_else(|| format!("it must be between {MIN}s and {}d", MAX / DAY))
}

pub fn name(text: &str) -> Result<String, &'static str> {
    is_dns_subdomain(text)
        .then(|| text.to_owned())
        .ok_or("a name may contain only lower-case letters, digits, dashes and dots")
}

pub fn namespace(text: &str) -> Result<String, &'static str> {
    is_dns_label(text)
        .then(|| text.to_owned())
        .ok_or("a namespace may contain only lower-case letters, digits and dashes")
}

/// `KIND/NAME`, as kubectl takes it.
#[derive(Clone)]
pub struct Named {
    pub kind: Kind,
    name: String,
}

impl Named {
    pub fn parse(text: &str, kinds: &[Kind]) -> Result<Self, String> {
        let (word, own) = text.split_once('/').unwrap_or_default();
        let is_meant = |kind: &Kind| {
            let word = word.strip_suffix(&format!(".{}", kind.group())).unwrap_or(word);
            let own = [kind.name(), kind.plural()].into_iter().filter(|_| *kind != Kind::HelmRecord);
            own.chain(short_names(*kind).iter().copied()).any(|known| known.eq_ignore_ascii_case(word))
        };
        let forms: Vec<_> = kinds.iter().map(|kind| format!("{}/NAME", kind.word())).collect();
        let kind = kinds.iter().copied().find(is_meant).ok_or_else(|| format!("write {}", forms.join(" or ")))?;
        Ok(Self { kind, name: name(own)? })
    }

    pub fn within(&self, namespace: &str) -> ObjectRef {
        ObjectRef::new(self.kind, if self.kind.is_namespaced() { namespace } else { "" }, &self.name)
    }
}

/// The short names that kubectl, flux and argocd accept.
fn short_names(kind: Kind) -> &'static [&'static str] {
    match kind {
        Kind::PersistentVolumeClaim => &["pvc", "claim"],
        Kind::PersistentVolume => &["pv"],
        Kind::StorageClass => &["sc"],
        Kind::Namespace => &["ns"],
        Kind::Node => &["no"],
        Kind::Pod => &["po"],
        Kind::Deployment => &["deploy"],
        Kind::StatefulSet => &["sts"],
        Kind::DaemonSet => &["ds"],
        Kind::CronJob => &["cj"],
        Kind::HelmRecord => &["release", "releases"],
        Kind::HelmRelease => &["hr"],
        Kind::Kustomization => &["ks"],
        Kind::Application => &["app"],
        _ => &[],
    }
}
