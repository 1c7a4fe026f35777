//! Spares a room without students the work of going through a whole term's records on every tick.

use crate::course::AssignmentId;

/// The key of a cached value. The progress of a room's class cannot change unless one of these fields does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ClassVersion {
    pub(super) assignment: Option<AssignmentId>,
    pub(super) roster: u64,
    pub(super) saved_changes: u64,
}

/// Something that is worked out from a class's progress.
#[derive(Debug, Default)]
pub struct ClassCache<T>(Option<(ClassVersion, T)>);

impl<T: Clone> ClassCache<T> {
    /// Returns the last value if its `version` still holds. A class without a version is worked out anew each time.
    pub fn get(&mut self, version: Option<ClassVersion>, work_out: impl FnOnce() -> T) -> T {
        if let Some((known, value)) = &self.0
            && Some(*known) == version
        {
            return value.clone();
        }
        let value = work_out();
        self.0 = version.map(|version| (version, value.clone()));
        value
    }
}
