//! Bipartite matching: each taker (such as a PVC) gets its own thing (such as a PV).

use std::collections::{HashMap, HashSet};

/// How many takers can be served at once. Each entry lists the things that one taker accepts.
pub fn largest_matching(choices: &[Vec<usize>]) -> usize {
    let mut holders = HashMap::new();
    (0..choices.len()).filter(|taker| serve(*taker, choices, &mut holders, &mut HashSet::new())).count()
}

/// Finds a thing for the taker. If necessary, it moves other takers to another thing that they accept.
fn serve(
    taker: usize,
    choices: &[Vec<usize>],
    holders: &mut HashMap<usize, usize>,
    tried: &mut HashSet<usize>,
) -> bool {
    let mut own = choices.get(taker).into_iter().flatten().copied();
    let found = own.clone().find(|thing| !holders.contains_key(thing)).or_else(|| {
        own.find(|thing| {
            tried.insert(*thing)
                && holders.get(thing).copied().is_some_and(|other| serve(other, choices, holders, tried))
        })
    });
    found.map(|thing| holders.insert(thing, taker)).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_earlier_taker_makes_way() {
        assert_eq!(largest_matching(&[vec![0, 1], vec![0]]), 2);
        assert_eq!(largest_matching(&[vec![0, 1], vec![0], vec![1], vec![]]), 2);
    }
}
