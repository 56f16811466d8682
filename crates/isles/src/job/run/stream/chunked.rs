//! The threshold of a grey array whose chunks are then chosen from apart, as those of Dask are.

use super::foreground::{filtering_bytes, pass_in_bands};
use super::windows::{Layers, Room, slab_layers};
use crate::choosing::bands::{Band, Bands, Halo};
use crate::choosing::picture::Picture;
use crate::chunks::Settled;
use crate::job::messages::Asker;
use crate::job::{Job, Source};
use crate::sample_type::SampleType;
use crate::shape::Shape;
use crate::{Error, Opt, Result};

/// Shows its second argument the slab of this number: whole rows or planes, in memory.
pub type ReadSlab<'r> =
    dyn FnMut(usize, &mut dyn FnMut(Source<'_>) -> Result<()>) -> Result<()> + 'r;

impl Job<'_> {
    /// Finds what the threshold takes from the whole of a grid that comes in so many `slabs`, and whose
    /// pixels are `like` these. It is for the Python package, and no part of the stable interface.
    ///
    /// It also gives the halo that a chunk needs. If the last number is not 1, a chunk must have whole
    /// layers, and begin at a multiple of that.
    #[doc(hidden)]
    pub fn settle_chunks(
        &self,
        (shape, like): (&[usize], Source<'_>),
        slabs: usize,
        read: &mut ReadSlab<'_>,
    ) -> Result<(Settled, usize, usize)> {
        let needs = Error::OptionNeeds { option: Opt::Dark, needs: Opt::Threshold };
        let (choosing, shape) = (self.select.choosing().ok_or(needs)?, Shape::new(shape)?);
        let study = self.run(like)?.study;
        let (plan, sample) = (study.labeller.plan(shape.volume)?, study.pixels.sample_type()?);
        let picture = Picture::new(plan, shape, sample, &choosing);
        let Halo { layers, step, .. } = picture.halo_of_chunks();
        if !choosing.is_automatic() {
            return Ok((Settled::default(), layers, step));
        }
        let mut slabs = Slabs { job: self, shape, sample, slabs, read };
        Ok((picture.choose(&mut slabs, &mut |_, _| Ok(()))?.settled, layers, step))
    }

    /// The same job for one chunk of that grid, with its halo.
    #[doc(hidden)]
    #[must_use]
    pub fn settled(mut self, settled: Settled) -> Self {
        let is_automatic = self.select.choosing().is_some_and(|it| it.is_automatic());
        self.select.settled = is_automatic.then_some(settled);
        self
    }
}

struct Slabs<'s, 'r> {
    job: &'s Job<'s>,
    shape: Shape,
    sample: SampleType,
    slabs: usize,
    read: &'s mut ReadSlab<'r>,
}

impl Bands for Slabs<'_, '_> {
    fn pass(&mut self, halo: Halo, visit: &mut dyn FnMut(&Band<'_>) -> Result<bool>) -> Result<()> {
        if halo.is_last {
            return Ok(());
        }
        let (shape, limit, asker) =
            (self.shape, self.job.memory_limit(), Asker::Option(Opt::Threshold));
        let room = Room { shape, limit, bytes_per_pixel: filtering_bytes(self.sample), asker };
        pass_in_bands(room.with_halo(halo)?, visit, &mut |push| {
            for nth in 0..self.slabs {
                // With a copy, the reader need not wait for the work.
                let mut slab = Layers::new(shape, self.sample);
                (self.read)(nth, &mut |source| {
                    let mut pixels = self.job.run(source)?.study.pixels;
                    pixels.make_row_major()?;
                    pixels.pass(&mut |block| slab.push(block))
                })?;
                let (layers, height) = (slab.shape.as_slice()[0], slab_layers(shape, limit));
                for first in (0..layers).step_by(height) {
                    push(slab.block(first..layers.min(first + height))?)?;
                }
            }
            Ok(())
        })
    }
}
