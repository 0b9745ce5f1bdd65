//! Typos in the name of a provisioner.

use crate::rules::prelude::*;

pub const IN_TREE: &str = "kubernetes.io/";

pub fn misspelt_plugin<'a>(name: &str, cx: &Context<'a>) -> Option<&'a Driver> {
    let (prefix, suffix) = name.split_once('/').unwrap_or(("kubernetes.io", name));
    if prefix != "kubernetes.io" && text::near_miss(prefix, ["kubernetes.io"]).is_none() {
        return None;
    }
    let plugins = cx.catalogue.drivers().filter_map(|driver| driver.name.strip_prefix(IN_TREE));
    // A bare word, such as `rbd`, may be an external provisioner's own name.
    let nearest = match name.contains('/') {
        true => plugins.clone().find(|plugin| *plugin == suffix).or_else(|| text::near_miss(suffix, plugins)),
        false => plugins.clone().find(|plugin| text::folded(name) == text::folded(&format!("{IN_TREE}{plugin}"))),
    };
    cx.catalogue.find(&format!("{IN_TREE}{}", nearest?))
}

/// Related drivers differ in a few letters of their first label (`ebs`, `efs`, `s3`). So that label must have the same
/// letters, and only the other labels may have a typo. In a name such as `com.example.csi.nas`, this applies to the
/// last label.
pub fn misspelt_driver<'a>(name: &str, cx: &Context<'a>) -> Option<&'a str> {
    let sorted = |text: &str, at: &[char]| {
        let mut parts: Vec<_> = text.split(at).map(str::to_ascii_lowercase).collect();
        parts.sort();
        parts
    };
    let own_letters = |name: &str| {
        let mut labels = name.split(['.', '/']);
        let first = labels.next().filter(|first| !["com", "io", "org"].contains(first));
        let mut letters: Vec<_> =
            first.or(labels.next_back()).unwrap_or_default().to_ascii_lowercase().chars().collect();
        letters.sort_unstable();
        letters
    };
    let mut known = cx.catalogue.drivers().filter(|driver| driver.in_tree.is_none()).map(|driver| driver.name.as_str());
    let nearest = known.find(|known| {
        let typo = text::near_miss(name, [*known]).is_some() && own_letters(name) == own_letters(known);
        typo || sorted(name, &['.', '/']) == sorted(known, &['.', '/'])
    })?;
    (!matches!(installed(name, cx), Known::Present(()))).then_some(nearest)
}

/// Whether a CSIDriver object has the name, or a node has registered the driver.
pub fn installed(driver: &str, cx: &Context<'_>) -> Known<()> {
    let on_nodes =
        || cx.cluster.filtered(Kind::CSINode, Filter::WithDriver, "", driver).find(|_: &CsiNode| true).map(drop);
    cx.cluster.get::<CsiDriver>(Kind::CSIDriver, "", driver).map(drop).or_else(on_nodes)
}

/// Whether two drivers are for the same storage: `ebs.csi.eks.amazonaws.com` and `ebs.csi.aws.com`, or one of Rook's
/// with another prefix.
pub fn is_variant(a: &str, b: &str) -> bool {
    fn parts(name: &str) -> Option<(&str, &str)> {
        let (before, after) = name.split_once(".csi.")?;
        Some((before.rsplit('.').next()?, after.rsplit('.').nth(1)?))
    }
    parts(a).zip(parts(b)).is_some_and(|((storage, vendor), (other_storage, other_vendor))| {
        storage == other_storage && (vendor.ends_with(other_vendor) || other_vendor.ends_with(vendor))
    })
}
