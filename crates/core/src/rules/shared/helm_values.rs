//! A walk over a chart's values that skips the sections that are turned off.

use serde_json::Map;

use crate::rules::prelude::*;

pub type Section = Map<String, Value>;

/// The position of a map in the values.
pub struct Place<'a, 'v>(&'a [BorrowedStep<'v>]);

enum BorrowedStep<'v> {
    Key(&'v str),
    Index(usize),
}

impl<'v> Place<'_, 'v> {
    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &'v str> {
        self.0.iter().filter_map(|step| if let BorrowedStep::Key(key) = step { Some(*key) } else { None })
    }

    /// The key of this map, or of the list that contains it.
    pub fn name(&self) -> &'v str {
        self.keys().next_back().unwrap_or_default()
    }

    pub fn is_list_item(&self) -> bool {
        matches!(self.0.last(), Some(BorrowedStep::Index(_)))
    }

    pub fn field(&self, key: &str) -> FieldPath {
        let steps = self.0.iter().map(|step| match step {
            BorrowedStep::Key(key) => Step::from((*key).to_owned()),
            BorrowedStep::Index(index) => Step::from(*index),
        });
        path!["spec", "values"].join(FieldPath(steps.chain([key.to_owned().into()]).collect()))
    }
}

/// Calls `visit` for each map in the values that neither has `enabled: false` nor is inside a map that has it.
pub fn each_section<'v>(values: &'v Value, visit: &mut dyn FnMut(&Place<'_, 'v>, &'v Section)) {
    fn walk<'v>(value: &'v Value, at: &mut Vec<BorrowedStep<'v>>, visit: &mut dyn FnMut(&Place<'_, 'v>, &'v Section)) {
        let children: Vec<_> = match value {
            Value::Object(section) if section.get("enabled") != Some(&Value::Bool(false)) => {
                visit(&Place(at), section);
                section.iter().map(|(key, child)| (BorrowedStep::Key(key), child)).collect()
            }
            Value::Array(items) => {
                items.iter().enumerate().map(|(index, child)| (BorrowedStep::Index(index), child)).collect()
            }
            _ => return,
        };
        for (step, child) in children {
            at.push(step);
            walk(child, at, visit);
            at.pop();
        }
    }
    walk(values, &mut Vec::new(), visit);
}

/// The key that turns the section on.
pub fn switch(section: &Section) -> Option<&'static str> {
    ["enabled", "create"].into_iter().find(|key| section.get(*key) == Some(&Value::Bool(true)))
}

pub fn text_at<'v>(section: &'v Section, key: &str) -> Option<&'v str> {
    section.get(key)?.as_str().filter(|text| !text.is_empty())
}
