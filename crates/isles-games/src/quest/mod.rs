//! What a level is asked to allow: its goals, doors and links.

mod links;
mod progress;

use std::str::FromStr;

use isles::{Connectivity, Door};
use isles_io::text::{Diagnostic, unstyled};
pub use links::Teleporter;
pub use progress::{Goal, Progress, Sealed};

use super::case::Case;
use super::features::Feature;
use super::selector::separators;

/// The names of a door and its key, written `DOOR=KEY`.
#[derive(Clone, Debug)]
pub struct Lock {
    /// A character, or a name of objects.
    pub door: String,
    /// The same.
    pub key: String,
}

impl FromStr for Lock {
    type Err = &'static str;

    /// A door of one character may itself be a `=` or a bracket.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = unstyled(text);
        let second = text.char_indices().nth(1).filter(|&(_, character)| character == '=');
        match second.map(|(at, _)| at).or_else(|| separators(&text, '=').next()) {
            Some(at @ 1..) if at + 1 < text.len() => {
                Ok(Self { door: text[..at].into(), key: text[at + 1..].into() })
            }
            _ => Err("expected a door and its key, as in D=K"),
        }
    }
}

/// A check of levels.
#[derive(Clone, Copy, Debug)]
pub struct Quest<'a> {
    /// The rows and columns that must be reached.
    pub places: &'a [[usize; 2]],
    /// The names of the objects that must be reached. In a text, each character is a name.
    pub required: &'a [String],
    /// The doors.
    pub locks: &'a [Lock],
    /// The objects that lead to others.
    pub teleporters: &'a [Teleporter],
    /// Which cells are a step apart.
    pub connectivity: Connectivity,
    /// Whether the fewest steps to each goal are wanted.
    pub counts_steps: bool,
}

/// For each door and link of a quest, whether some level has had it.
///
/// Levels may differ in these. But one that none has is a typing error, after which the real door
/// would be floor and the check would pass.
#[derive(Debug, Default)]
pub struct Sightings(Vec<Result<(), Diagnostic>>);

impl Sightings {
    /// Gives the fault of the first level for a door or a link that no level has had.
    pub fn expect_each(self) -> Result<(), Diagnostic> {
        self.0.into_iter().collect()
    }

    fn note(&mut self, nth: usize, sighting: Result<(), Diagnostic>) {
        match self.0.get_mut(nth) {
            Some(earlier) if sighting.is_ok() => *earlier = sighting,
            Some(_) => {}
            None => self.0.push(sighting),
        }
    }
}

impl<'a> Quest<'a> {
    /// The characters that it names in a text.
    pub fn marks(&self) -> String {
        let locks = self.locks.iter().flat_map(|lock| [&lock.door, &lock.key]);
        self.required.iter().chain(locks).map(String::as_str).collect()
    }

    /// Whether it asks for no more than the area.
    pub fn is_empty(&self) -> bool {
        self.places.is_empty() && self.marks().is_empty() && self.teleporters.is_empty()
    }

    /// Walks through a level.
    pub fn attempt(
        &self,
        case: &'a Case<'a>,
        sightings: &mut Sightings,
    ) -> Result<Progress<'a>, Diagnostic> {
        self.walk(case, sightings).map_err(|fault| case.in_level(fault))
    }

    fn walk(
        &self,
        case: &'a Case<'a>,
        sightings: &mut Sightings,
    ) -> Result<Progress<'a>, Diagnostic> {
        let (mut doors, mut locks) = (Vec::new(), Vec::new());
        for (nth, lock) in self.locks.iter().enumerate() {
            let found = case.door(&lock.door, &lock.key);
            let is_absent = matches!(found, Ok(None));
            sightings
                .note(nth, if is_absent { Err(case.lacks("door", &lock.door)) } else { Ok(()) });
            if let Some([cells, keys]) = found? {
                doors.push(Door::new(cells, keys));
                locks.push(lock);
            }
        }
        let has_diagonals = self.connectivity == Connectivity::EIGHT;
        let seams = case.scene.map(|scene| scene.atlas.seams(has_diagonals)).unwrap_or_default();
        let (mut links, mut pads) = (seams.clone(), Vec::new());
        for (nth, teleporter) in (self.locks.len()..).zip(self.teleporters) {
            let found = teleporter.follow(case, &mut links);
            let is_absent = found.as_ref().is_ok_and(Vec::is_empty);
            sightings.note(nth, if is_absent { Err(teleporter.absence(case)) } else { Ok(()) });
            pads.extend(found?);
        }
        let features = self.goals(case)?;
        let reach = case.reach(self.connectivity, doors, links).map_err(fault)?;
        let mut steps = Vec::new().into_iter();
        if self.counts_steps {
            steps = reach.steps(&cells_of(&features)).map_err(fault)?.into_iter();
        }
        let goal = |feature: Feature| Goal {
            is_reached: feature.cells().iter().any(|&cell| reach.contains(cell)),
            steps: steps.by_ref().take(feature.cells().len()).flatten().min(),
            feature,
        };
        let goals = features.into_iter().map(goal).collect();
        Ok(Progress { case, reach, goals, locks, pads, seams })
    }

    /// A goal that the level does not have is a fault, or a typing error would pass the check.
    fn goals(&self, case: &Case<'_>) -> Result<Vec<Feature>, Diagnostic> {
        let mut names: Vec<&str> = self.required.iter().map(String::as_str).collect();
        if case.scene.is_none() {
            let characters = names.iter().flat_map(|text| text.split_inclusive(|_| true));
            names = characters.filter(|name| !unstyled(name).is_empty()).collect();
        }
        let mut features = case.features(&names)?;
        for name in names {
            // An object that has two of the names goes by the first.
            if !features.iter().any(|found| found.name == name)
                && case.features(&[name])?.is_empty()
            {
                return Err(case.lacks("required", name));
            }
        }
        for &place in self.places {
            let cell = case.pixel_at(place, "the goal")?;
            if !features.iter().any(|found| found.cells() == [cell]) {
                features.push(case.feature_at(cell));
            }
        }
        Ok(features)
    }
}

fn cells_of<'a>(features: impl IntoIterator<Item = &'a Feature>) -> Vec<[usize; 2]> {
    features.into_iter().flat_map(Feature::cells).copied().collect()
}

fn fault(error: impl Into<isles::Error>) -> Diagnostic {
    Diagnostic::new(error.into().to_string())
}
