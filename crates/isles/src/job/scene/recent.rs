//! Spares decoding a file again for each of the jobs that a person tries on it.

use std::time::SystemTime;

use isles_io::raster::Slab;

use crate::job::run::Found;

/// The pixels that the last job held.
#[derive(Debug, Default)]
pub struct Recent(Option<(String, Slab)>);

impl Recent {
    /// Hands the pixels to a grid that has read none yet, if they are the ones that it would read.
    pub fn give(&mut self, found: &mut Found<'_>) {
        if let Some((_, slab)) = self.0.take().filter(|(known, _)| *known == Self::key(found)) {
            found.study.pixels.replace_held(Some(slab));
        }
    }

    /// Takes the pixels that a grid holds.
    pub fn take(&mut self, mut found: Found<'_>) {
        let key = Self::key(&found);
        self.0 = found.study.pixels.replace_held(None).map(|slab| (key, slab));
    }

    fn key(found: &Found<'_>) -> String {
        format!("{} {:?}", found.identity(), found.study.pixels.view)
    }
}

impl Found<'_> {
    /// A text that is the same for two grids if they are read from the same file in the same way,
    /// and the file has not changed in between.
    pub fn identity(&self) -> String {
        let (path, pixels) = (&self.study.path, &self.study.pixels);
        let file = path.as_ref().and_then(|path| path.metadata().ok());
        let state: Option<(u64, Option<SystemTime>)> =
            file.map(|it| (it.len(), it.modified().ok()));
        let reading = isles_io::raster::Options { memory_limit: 0, ..pixels.stack.options() };
        format!("{path:?} {state:?} {:?} {:?} {reading:?}", pixels.section, self.shape())
    }
}
