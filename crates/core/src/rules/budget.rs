//! A limit on the work that grows with the object and the cluster at once, such as testing each term on each Node.

use std::cell::Cell;

/// The steps that are left, where a step is about one comparison of labels. The default has no limit.
///
/// Once the budget is spent, loops end early and give wrong results. The caller that set the limit must then discard
/// the findings. It may run the rules again with the spent budget, which skips all counted work.
#[derive(Clone, Copy, Default)]
pub struct Budget<'a>(Option<&'a Cell<usize>>);

impl<'a> Budget<'a> {
    pub fn of(steps: &'a Cell<usize>) -> Self {
        Self(Some(steps))
    }

    /// Counts the steps, and returns whether they may be taken.
    pub fn spend(self, steps: usize) -> bool {
        self.0.inspect(|left| left.set(left.get().saturating_sub(steps)));
        !self.is_spent()
    }

    pub fn is_spent(self) -> bool {
        self.0.is_some_and(|left| left.get() == 0)
    }
}
