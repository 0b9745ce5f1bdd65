//! What the API server requires of a list or a map as a whole, once each of its parts is valid.

use super::{refuse, require};
use crate::model::Size;
use crate::prelude::*;

pub type Constraint = fn(&Node<'_>, &FieldPath, &mut Vec<Finding>);

pub fn values_fit_operator(expression: &Node<'_>, at: &FieldPath, findings: &mut Vec<Finding>) {
    let (operator, path) = (expression.text_at(&["operator"]), at.join(path!["values"]));
    let takes_one = ["Gt", "Lt"].contains(&operator) || at.keys().any(|key| key == "matchFields");
    match (operator, expression.get(&["values"]).map_or(0, |values| values.items().len())) {
        ("Exists" | "DoesNotExist", 0) => {}
        ("Exists" | "DoesNotExist", _) => {
            refuse(path, format!("The operator {operator} takes no values"), "Remove values.", findings);
        }
        (_, 0) => require(expression, at, &["values"], "List the values to compare with.", findings),
        (_, 2..) if takes_one => {
            refuse(path, "This expression has more than one value", "Keep one of them.", findings);
        }
        _ => {}
    }
}

pub fn items_differ(list: &Node<'_>, at: &FieldPath, findings: &mut Vec<Finding>) {
    if let Some(index) = first_repeat(list, |item| item.to_json().to_string()) {
        refuse(at.join(path![index]), "The list has this item twice", "Remove one of them.", findings);
    }
}

pub fn keys_differ(list: &Node<'_>, at: &FieldPath, findings: &mut Vec<Finding>) {
    if let Some(index) = first_repeat(list, |item| item.text_at(&["key"]).to_owned()) {
        refuse(
            at.join(path![index, "key"]),
            "The term has this key twice",
            "List all its values in one entry.",
            findings,
        );
    }
}

fn first_repeat(list: &Node<'_>, identity: impl Fn(&Node<'_>) -> String) -> Option<usize> {
    let mut seen = HashSet::new();
    list.items().iter().position(|item| !seen.insert(identity(item)))
}

pub fn single_pod_mode_is_alone(modes: &Node<'_>, at: &FieldPath, findings: &mut Vec<Finding>) {
    let is_single_pod = |mode: &Node<'_>| mode.written() == Some("ReadWriteOncePod");
    if modes.items().iter().any(is_single_pod) && !modes.items().iter().all(is_single_pod) {
        refuse(
            at.clone(),
            "The list has ReadWriteOncePod together with another access mode",
            "Keep one of them.",
            findings,
        );
    }
}

pub fn has_only_storage(capacity: &Node<'_>, at: &FieldPath, findings: &mut Vec<Finding>) {
    for entry in capacity.entries().iter().filter(|entry| entry.key != "storage" && !entry.node.is_null()) {
        let problem = format!("{} is under capacity, which takes only storage", quoted(&entry.key));
        refuse(at.join(path![entry.key.to_string()]), problem, "Remove it, or check its indentation.", findings);
    }
}

pub fn has_no_empty_key(map: &Node<'_>, at: &FieldPath, findings: &mut Vec<Finding>) {
    if map.get(&[""]).is_some() {
        refuse(at.join(path![""]), "A key is empty", "Name it, or remove it.", findings);
    }
}

pub fn is_not_negative(size: &Node<'_>, at: &FieldPath, findings: &mut Vec<Finding>) {
    if size.written().and_then(|size| Size::new(size).nanos()).is_some_and(i128::is_negative) {
        refuse(at.clone(), "The size is below zero", "Leave it out for no limit.", findings);
    }
}

pub fn recursive_mount_is_read_only(mount: &Node<'_>, at: &FieldPath, findings: &mut Vec<Finding>) {
    let is_plain = mount.get(&["readOnly"]).is_some_and(|switch| switch.to_json() == true)
        && ["", "None"].contains(&mount.text_at(&["mountPropagation"]));
    if !is_plain && ["Enabled", "IfPossible"].contains(&mount.text_at(&["recursiveReadOnly"])) {
        let problem = "recursiveReadOnly is set on a mount that is writable or has mountPropagation";
        refuse(at.join(path!["recursiveReadOnly"]), problem, "Set readOnly: true, with no mountPropagation.", findings);
    }
}
