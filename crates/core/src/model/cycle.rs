//! Dependency cycles.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};
use std::hash::Hash;

/// The members of a shortest cycle through `start`, in order and beginning with it. The search gives up after
/// `at_most` nodes.
pub fn shortest_cycle<N: Clone + Eq + Hash, I: IntoIterator<Item = N>>(
    start: &N,
    at_most: usize,
    mut waits_for: impl FnMut(&N) -> I,
) -> Option<Vec<N>> {
    let mut queue = VecDeque::from([start.clone()]);
    let mut reached_from = HashMap::<N, N>::new();
    while let Some(node) = queue.pop_front().filter(|_| reached_from.len() < at_most) {
        for next in waits_for(&node) {
            if next == *start {
                let back = std::iter::successors(Some(&node), |node| reached_from.get(*node));
                let mut cycle: Vec<_> = back.cloned().collect();
                cycle.reverse();
                return Some(cycle);
            }
            if let Entry::Vacant(unseen) = reached_from.entry(next.clone()) {
                unseen.insert(node.clone());
                queue.push_back(next);
            }
        }
    }
    None
}
