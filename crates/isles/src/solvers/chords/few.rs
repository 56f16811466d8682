//! Short lists that need no allocation of their own.

use std::ops::Deref;

/// As many as there are cells on and beside a cell.
const ROOM: usize = 9;
/// What fills the rest of a list, so that a search can look at all places at once.
const VACANT: u32 = u32::MAX;

/// A set of up to nine indices, in the order in which they were inserted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Few {
    len: u32,
    items: [u32; ROOM],
}

impl Few {
    pub const NONE: Self = Self { len: 0, items: [VACANT; ROOM] };

    pub fn has(&self, item: u32) -> bool {
        self.items.iter().fold(false, |is_found, &held| is_found | (held == item))
    }

    pub fn meets(&self, other: &Self) -> bool {
        self.each().any(|item| other.has(item))
    }

    pub fn each(&self) -> impl Iterator<Item = u32> + Clone {
        self.iter().copied()
    }

    pub fn insert(&mut self, item: u32) {
        if !self.has(item) {
            self.items[self.len as usize] = item;
            self.len += 1;
        }
    }

    pub fn without(&self, item: u32) -> Self {
        self.each().filter(|&other| other != item).collect()
    }

    pub fn sorted(mut self) -> Self {
        self.items[..self.len as usize].sort_unstable();
        self
    }
}

impl Deref for Few {
    type Target = [u32];

    fn deref(&self) -> &[u32] {
        &self.items[..self.len as usize]
    }
}

impl FromIterator<u32> for Few {
    fn from_iter<I: IntoIterator<Item = u32>>(items: I) -> Self {
        let mut few = Self::NONE;
        items.into_iter().for_each(|item| few.insert(item));
        few
    }
}
