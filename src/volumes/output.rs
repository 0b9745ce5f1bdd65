//! The inventory as a table like kubectl's, and as JSON.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Serialize;

use super::inventory::{OnDelete, Row, State};
use crate::doctor::NotChecked;
use crate::model::text;

const HEADINGS: [&str; 9] = ["NAMESPACE", "CLAIM", "VOLUME", "SIZE", "USED", "CLASS", "ON DELETE", "USED BY", "STATE"];
const MAX_USERS: usize = 2;

#[derive(Clone, Copy, Default, Serialize)]
struct Total {
    count: usize,
    bytes: i128,
}

fn totals(rows: &[Row<'_>]) -> BTreeMap<State, Total> {
    let mut totals = BTreeMap::<_, Total>::new();
    for row in rows {
        let total = totals.entry(row.state).or_default();
        (total.count, total.bytes) = (total.count + 1, total.bytes + row.bytes);
    }
    totals
}

pub fn write_json(rows: &[Row<'_>], not_checked: &[NotChecked], out: &mut dyn Write) -> io::Result<()> {
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct Output<'a> {
        volumes: &'a [Row<'a>],
        totals: BTreeMap<State, Total>,
        not_checked: &'a [NotChecked],
    }
    serde_json::to_writer_pretty(&mut *out, &Output { volumes: rows, totals: totals(rows), not_checked })?;
    writeln!(out)
}

pub fn write_table(
    rows: &[Row<'_>],
    has_namespaces: bool,
    not_checked: &[NotChecked],
    out: &mut dyn Write,
) -> io::Result<()> {
    let lines: Vec<_> = [HEADINGS.map(Cow::from)].into_iter().chain(rows.iter().map(cells)).collect();
    let widths: [usize; 9] =
        std::array::from_fn(|at| lines.iter().map(|line| line[at].len()).max().unwrap_or_default());
    for [cells @ .., last] in lines.iter().filter(|_| !rows.is_empty()) {
        for (cell, width) in cells.iter().zip(widths).skip(usize::from(!has_namespaces)) {
            write!(out, "{cell:width$}   ")?;
        }
        writeln!(out, "{last}")?;
    }
    let totals = totals(rows);
    let part = |(state, total): (&State, &Total)| {
        format!("{} {} ({})", total.count, in_words(*state), text::bytes(total.bytes))
    };
    let unused = totals.iter().filter(|(state, _)| state.is_unused()).map(|(_, total)| total.bytes).sum();
    match totals.iter().map(part).collect::<Vec<_>>().join(", ") {
        _ if rows.is_empty() => writeln!(out, "No volumes found.")?,
        parts if unused == 0 => writeln!(out, "\nTotal: {parts}.")?,
        parts => writeln!(out, "\nTotal: {parts}. No pod uses {}.", text::bytes(unused))?,
    }
    not_checked.iter().try_for_each(|not| writeln!(out, "Not checked: {}, as {}.", not.kind, not.reason))
}

fn cells<'a>(row: &'a Row<'_>) -> [Cow<'a, str>; 9] {
    let on_delete = match (row.on_delete, row.keep_seconds) {
        (_, Some(seconds)) => format!("kept {}", text::period(seconds)).into(),
        (Some(OnDelete::Retain), _) => "retained".into(),
        (Some(_), _) => "data lost".into(),
        (None, _) => Cow::from(""),
    };
    let mut users = row.used_by.iter().take(MAX_USERS).map(String::as_str).collect::<Vec<_>>().join(",");
    if row.used_by.len() > MAX_USERS {
        users += &format!(",+{}", row.used_by.len() - MAX_USERS);
    }
    let used = row.used.map_or_else(String::new, |used| match used.shared {
        true => format!("shared ({}%)", used.percent),
        false => format!("{} ({}%)", text::bytes(used.bytes.into()), used.percent),
    });
    let state = row.kept_until.as_ref().map_or_else(|| in_words(row.state), |time| format!("kept until {time}"));
    let [namespace, claim, volume, size, class] =
        [row.namespace, row.claim, row.volume, row.size, row.class].map(text::printable);
    [namespace, claim, volume, size, used.into(), class, on_delete, users.into(), state.into()]
        .map(|cell| if cell.is_empty() { "-".into() } else { cell })
}

fn in_words(state: State) -> String {
    <&str>::from(state).replace('-', " ")
}
