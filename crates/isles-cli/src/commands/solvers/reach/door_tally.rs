//! Which of the doors that were named no level has had.

use isles_games::Case;
use isles_io::text::Diagnostic;

use super::goals::Lock;
use crate::failure::Outcome;

/// Levels may differ in their doors. But a door that none has is a typing error, after which the
/// real one would be floor and the check would pass.
pub struct DoorTally {
    /// For each --door, the fault of the first level, for as long as no level has had that door.
    absences: Vec<Option<Diagnostic>>,
    cases: usize,
}

impl DoorTally {
    pub fn new(locks: &[Lock]) -> Self {
        Self { absences: vec![None; locks.len()], cases: 0 }
    }

    pub fn note(&mut self, case: &Case<'_>, locks: &[Lock]) {
        for (absence, Lock { door, .. }) in self.absences.iter_mut().zip(locks) {
            if self.cases == 0 || absence.is_some() {
                let is_absent = case.features(&[door]).is_ok_and(|found| found.is_empty());
                *absence =
                    is_absent.then(|| absence.take().unwrap_or_else(|| case.lacks("door", door)));
            }
        }
        self.cases += 1;
    }

    pub fn expect_each_somewhere(self) -> Outcome {
        self.absences.into_iter().flatten().next().map_or(Ok(()), |fault| Err(fault.into()))
    }
}
