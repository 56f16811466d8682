//! What a level is asked to allow, and how far a walk through it gets.

use isles::{Connectivity, Door, Reach};
use isles_games::{Case, Feature, cell};
use isles_io::text::{Diagnostic, quoted};

use crate::failure::{Failure, Outcome};

/// The names in one `--door`.
#[derive(Clone)]
pub struct Lock {
    pub door: String,
    pub key: String,
}

/// The goals are these cells, and all that has one of these names.
pub struct Quest<'a> {
    pub cells: &'a [[usize; 2]],
    pub names: Vec<&'a str>,
    pub locks: &'a [Lock],
    pub connectivity: Connectivity,
    pub counts_steps: bool,
}

pub struct Progress<'a> {
    pub reach: Reach,
    /// Those with a required name in the order of the file, and then the other cells, once each.
    pub goals: Vec<Goal>,
    /// For each goal the fewest steps, if they were asked for.
    pub steps: Option<Vec<Option<u64>>>,
    /// Those of the quest's locks whose door the level has.
    pub locks: Vec<&'a Lock>,
}

/// An object of several cells is reached as soon as one of them is.
pub struct Goal {
    pub feature: Feature,
    pub is_reached: bool,
}

impl<'a> Quest<'a> {
    #[inline]
    pub fn attempt(&self, case: &Case<'_>) -> Outcome<Progress<'a>> {
        self.walk(case).map_err(|failure| match failure {
            Failure::Input { fault, hint } => Failure::Input { fault: case.in_level(fault), hint },
            other => other,
        })
    }

    #[inline]
    fn walk(&self, case: &Case<'_>) -> Outcome<Progress<'a>> {
        let (mut doors, mut locks) = (Vec::new(), Vec::new());
        for lock in self.locks {
            if let Some([cells, keys]) = case.door(&lock.door, &lock.key)? {
                doors.push(Door::new(cells, keys));
                locks.push(lock);
            }
        }
        let features = self.features(case)?;
        let reach = case.reach(self.connectivity, doors)?;
        let steps = if self.counts_steps {
            let mut steps = reach.steps(&cells_of(&features))?.into_iter();
            let least = |goal: &Feature| steps.by_ref().take(goal.cells().count()).flatten().min();
            Some(features.iter().map(least).collect())
        } else {
            None
        };
        let goal = |feature: Feature| Goal {
            is_reached: feature.cells().any(|cell| reach.contains(cell)),
            feature,
        };
        let goals = features.into_iter().map(goal).collect();
        Ok(Progress { reach, goals, steps, locks })
    }

    /// A goal that the level does not have is a fault, or a typing error would pass the check.
    #[inline]
    fn features(&self, case: &Case<'_>) -> Result<Vec<Feature>, Diagnostic> {
        if self.cells.is_empty() && self.names.is_empty() {
            return Ok(Vec::new());
        }
        self.cells.iter().try_for_each(|&goal| case.expect_inside(goal, "the goal"))?;
        let mut features = case.features(&self.names)?;
        for &name in &self.names {
            // An object that has two of the names goes by the first.
            if !features.iter().any(|found| found.name == name)
                && case.features(&[name])?.is_empty()
            {
                return Err(case.lacks("required", name));
            }
        }
        for &cell in self.cells {
            if !features.iter().any(|found| found.cells().eq([cell])) {
                features.push(case.feature_at(cell));
            }
        }
        Ok(features)
    }
}

impl Progress<'_> {
    /// Each goal that was missed, with a message that says why.
    pub fn misses(&self, case: &Case<'_>) -> Outcome<Vec<(&Feature, String)>> {
        let missed = || self.goals.iter().filter(|goal| !goal.is_reached).map(|goal| &goal.feature);
        if missed().next().is_none() {
            return Ok(Vec::new());
        }
        let mut doors = self.reach.doors_in_the_way(&cells_of(missed()))?.into_iter();
        let keys = self.locks.iter().map(|lock| keys_out_of_reach(case, &lock.key));
        let keys = keys.collect::<Result<Vec<_>, _>>()?;
        let explain = |goal: &Feature| {
            let in_the_way = doors.by_ref().take(goal.cells().count()).flatten();
            let why = match in_the_way.map(|locked| (locked.door, locked.cell)).min() {
                Some((nth, at)) => {
                    let door = named(&self.locks[nth].door, at);
                    format!(": it is behind the door {door}, and {} out of reach", keys[nth])
                }
                None if goal.cells().all(|at| case.get(at) == Some(cell::WALL)) => {
                    ": it is a wall".into()
                }
                None => String::new(),
            };
            format!("{} cannot be reached{why}", named(&goal.name, goal.cell))
        };
        Ok(missed().zip(missed().map(explain)).collect())
    }
}

/// The subject and the verb of a sentence about the keys of this name.
fn keys_out_of_reach(case: &Case<'_>, name: &str) -> Result<String, Diagnostic> {
    Ok(match &case.features(&[name])?[..] {
        [only] => format!("its key {} is", named(name, only.cell)),
        all => format!("its {} keys {} are", all.len(), quoted(name)),
    })
}

fn named(name: &str, [row, col]: [usize; 2]) -> String {
    format!("{} at {row},{col}", quoted(name))
}

fn cells_of<'a>(features: impl IntoIterator<Item = &'a Feature>) -> Vec<[usize; 2]> {
    features.into_iter().flat_map(Feature::cells).collect()
}
