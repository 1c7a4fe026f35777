//! Bounds on how long a search may run.

/// How many steps a search takes before it asks again whether to go on.
const STEPS_PER_CHECK: u32 = 4096;
/// The steps in a glance, which take about a tenth of a millisecond.
const GLANCE_STEPS: u32 = 5000;

/// Why a search gave up.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Exhausted {
    /// More time might find the answer.
    OutOfTime,
    /// The board is beyond any search that we would wait for.
    Hopeless,
}

/// A counter of a search's steps, which now and then asks its owner whether to go on.
pub(crate) struct Budget<'a> {
    steps: u32,
    keep_going: Option<&'a mut dyn FnMut() -> bool>,
}

impl<'a> Budget<'a> {
    /// Returns a budget that is small enough to spend while a connection waits. It allows no large table to be built.
    pub fn glance() -> Self {
        Self { steps: GLANCE_STEPS, keep_going: None }
    }

    pub fn asking(keep_going: &'a mut dyn FnMut() -> bool) -> Self {
        Self { steps: STEPS_PER_CHECK, keep_going: Some(keep_going) }
    }

    /// Runs `work` to its end, however long that takes.
    pub fn unlimited<T>(work: impl FnOnce(&mut Budget) -> T) -> T {
        work(&mut Budget::asking(&mut || true))
    }

    pub fn is_glance(&self) -> bool {
        self.keep_going.is_none()
    }

    #[inline]
    pub fn spend(&mut self, steps: u32) -> Result<(), Exhausted> {
        self.steps = self.steps.saturating_sub(steps);
        if self.steps == 0 {
            if !self.keep_going.as_mut().is_some_and(|ask| ask()) {
                return Err(Exhausted::OutOfTime);
            }
            self.steps = STEPS_PER_CHECK;
        }
        Ok(())
    }
}
