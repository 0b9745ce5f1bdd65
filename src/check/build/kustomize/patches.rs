//! Which inline or JSON patch in a file sets a field of a built object.

use crate::check::location::{Place, value_at};
use crate::check::source::Source;
use crate::model::is_dns_subdomain;
use crate::prelude::*;

pub struct Wanted<'a> {
    pub kind: &'a str,
    pub name: &'a str,
    pub path: &'a FieldPath,
    /// The value that the field has in the end.
    pub value: Option<&'a str>,
}

impl Wanted<'_> {
    /// The last patch in the file that fits. The file is a JSON patch, or has patches in fields called `patch`.
    pub fn in_file(&self, source: &Source, file: &Path) -> Option<Place> {
        let (text, mut last) = (source.text(file).ok()?, None);
        // What parsed before an error is enough to point at.
        let _ = yaml::documents(&text, |document| {
            let root = document.node;
            last = self.in_operation(root).map(|field| root.span_through_text(&field, &text)).or(last);
            root.walk(&mut |at, entry| {
                let inline = entry.get(&["patch"]).and_then(Node::written).and_then(|it| yaml::single(it).ok()?);
                let field = inline.and_then(|patch| self.in_patch(&patch, entry.get(&["target"])));
                last = field.map(|field| root.span_through_text(&at.join(path!["patch"]).join(field), &text)).or(last);
            });
        });
        Some(Place { file: file.to_owned(), span: last?, text: text.into() })
    }

    fn in_patch(&self, patch: &Node<'_>, target: Option<&Node<'_>>) -> Option<FieldPath> {
        let (kind, name) = match target {
            Some(target) => (target.text_at(&["kind"]), target.text_at(&["name"])),
            None => (patch.text_at(&["kind"]), patch.text_at(&["metadata", "name"])),
        };
        // A target's name may be a regular expression, and a prefix may have been added to the object's.
        (["", self.kind].contains(&kind) && (self.name.contains(name) || !is_dns_subdomain(name))).then_some(())?;
        let mut operations = patch.items().iter().enumerate().rev();
        let of_operation = operations.find_map(|(index, it)| Some(path![index].join(self.in_operation(it)?)));
        let merges_it = self.value.is_some() && value_at(patch, self.path).as_deref() == self.value;
        of_operation.or_else(|| merges_it.then(|| self.path.clone()))
    }

    fn in_operation(&self, operation: &Node<'_>) -> Option<FieldPath> {
        let own = format!("{}/", operation.get(&["path"])?.written()?.trim_end_matches("/-"));
        let wanted = format!("{}/", self.path.pointer());
        let has_value =
            |value: &str| operation.get(&["value"]).is_some_and(|it| it.any_text(&|text| text.contains(value)));
        match (operation.text_at(&["op"]), self.value) {
            ("remove", None) if wanted.starts_with(&own) => Some(path!["path"]),
            ("add" | "replace", Some(value))
                if (wanted.starts_with(&own) || own.starts_with(&wanted)) && has_value(value) =>
            {
                Some(path!["value"])
            }
            _ => None,
        }
    }
}
