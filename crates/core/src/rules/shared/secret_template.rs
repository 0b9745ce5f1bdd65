//! The `${token}`s in the name and namespace of a class's Secret.

use crate::rules::prelude::*;

/// Expands as Go's `os.Expand` does. The error is the first token without a value, or empty for a `$` that does not
/// begin a token.
pub fn expand<'t, 'v>(template: &'t str, value: impl Fn(&str) -> Option<&'v str>) -> Result<String, &'t str> {
    let mut pieces = template.split('$');
    let mut expanded = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (token, rest) = piece.strip_prefix('{').and_then(|piece| piece.split_once('}')).ok_or("")?;
        expanded.extend([value(token).ok_or(token)?, rest]);
    }
    Ok(expanded)
}

/// The key in `pvc.annotations['KEY']`.
pub fn annotation_key(token: &str) -> Option<&str> {
    token.strip_prefix("pvc.annotations['")?.strip_suffix("']")
}

/// A token's value for this PVC, where it is known before the PV is created.
pub fn claim_token<'a>(token: &str, resolved: &ResolvedClaim<'a>) -> Option<&'a str> {
    let meta = &resolved.claim.metadata;
    match token {
        "pvc.namespace" => Some(meta.namespace.as_str()).filter(|namespace| !namespace.is_empty()),
        "pvc.name" => Some(meta.name.as_str()).filter(|name| !name.is_empty() && !resolved.is_template),
        _ => meta.annotation(annotation_key(token)?),
    }
}
