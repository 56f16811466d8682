//! The few operations that need particular instructions, and the choice among them at run time.
//!
//! Every kernel is written once against [`Isa`] and compiled once for each implementation. The two
//! x86 back ends hold the `unsafe` that this takes.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod portable;

pub(crate) use portable::Portable;

/// Operations on one word, which stands for 64 cells. The provided methods are the portable ones.
pub(crate) trait Isa: Copy {
    /// Runs `kernel` with this instruction set enabled. Only inlined code benefits.
    fn enter<R>(self, kernel: impl FnOnce() -> R) -> R;

    /// One bit for each flag. A flag is 0 or 255.
    #[inline(always)]
    fn gather(self, flags: &[u8; 64]) -> u64 {
        portable::gather(flags)
    }

    /// Moves the lowest bits of `bits`, in order, to the places that are set in `places`.
    #[inline(always)]
    fn deposit(self, bits: u64, places: u64) -> u64 {
        portable::deposit(bits, places)
    }

    /// Lists `base` plus the index of each set bit. The rest of `out` may be overwritten.
    #[inline(always)]
    fn positions(self, bits: u64, base: u32, out: &mut [u32; 64]) {
        portable::for_bits(bits, out, |rest| base.wrapping_add(rest.trailing_zeros()));
    }

    /// For each set bit of `at`, lists `base` plus the number of `starts` up to and including it.
    /// The rest of `out` may be overwritten.
    #[inline(always)]
    fn ranks(self, at: u64, starts: u64, base: u32, out: &mut [u32; 64]) {
        portable::for_bits(at, out, |rest| {
            base + (starts & (rest ^ rest.wrapping_sub(1))).count_ones()
        });
    }

    /// Gives the runs that start in a word the parents of the earlier runs that they first touch.
    /// The 64 nodes from the first of those runs on must exist, and still be their own parents.
    #[inline(always)]
    fn adopt(self, word: Adoption, parents: &mut [u32]) {
        portable::adopt(word, parents);
    }

    /// Replaces the parents of the sixteen nodes from `first` on with labels, given the `count` of
    /// roots before them, and gives the new count. The earlier nodes must have their labels.
    #[inline(always)]
    fn number(self, nodes: &mut [u32], first: usize, count: u32) -> u32 {
        portable::number(nodes, first, count)
    }

    /// Paints the first 16, 32, 48 or 64 cells of a word. A set cell gets the label that the number
    /// of `starts` up to and including it indexes, and every other cell 0.
    #[inline(always)]
    fn paint(self, cells: u64, starts: u64, labels: &[u32; 65], out: &mut [u32]) {
        portable::paint(cells, starts, labels, out);
    }

    /// One bit for each of 64 tests.
    #[inline(always)]
    fn test(self, mut test: impl FnMut(usize) -> bool) -> u64 {
        let mut flags = [0; 64];
        for (lane, flag) in flags.iter_mut().enumerate() {
            *flag = if test(lane) { 255 } else { 0 };
        }
        self.gather(&flags)
    }
}

/// One word, for [`Isa::adopt`].
#[derive(Clone, Copy)]
pub(crate) struct Adoption {
    /// One bit for each run that starts here, in order, though the last run may have none.
    pub probes: u64,
    /// The probes that are contacts.
    pub contacts: u64,
    /// The number of runs that start before the word.
    pub before: usize,
    /// Where runs start in the earlier row.
    pub their_starts: u64,
    /// The number of runs that start before those.
    pub their_before: usize,
}

/// An instruction set that this processor is known to have.
#[derive(Clone, Copy, Debug)]
pub struct SimdLevel(pub(crate) Backend);

#[derive(Clone, Copy, Debug)]
pub(crate) enum Backend {
    Portable(Portable),
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Avx512),
}

impl SimdLevel {
    /// Every level that this processor has, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let backends = [
            Some(Backend::Portable(Portable)),
            #[cfg(target_arch = "x86_64")]
            avx2::Avx2::detect().map(Backend::Avx2),
            #[cfg(target_arch = "x86_64")]
            avx512::Avx512::detect().map(Backend::Avx512),
        ];
        backends.into_iter().flatten().map(Self)
    }

    /// The fastest level that this processor has.
    #[inline]
    pub fn best() -> Self {
        static BEST: std::sync::LazyLock<SimdLevel> = std::sync::LazyLock::new(|| {
            SimdLevel::available().last().unwrap_or(SimdLevel(Backend::Portable(Portable)))
        });
        *BEST
    }
}

/// Evaluates an expression with `$isa` bound to the level's [`Isa`], and compiled for it.
macro_rules! dispatch {
    ($level:expr, $isa:ident => $kernel:expr) => {
        match $level.0 {
            $crate::isa::Backend::Portable($isa) => $crate::isa::dispatch!(@ $isa, $kernel),
            #[cfg(target_arch = "x86_64")]
            $crate::isa::Backend::Avx2($isa) => $crate::isa::dispatch!(@ $isa, $kernel),
            #[cfg(target_arch = "x86_64")]
            $crate::isa::Backend::Avx512($isa) => $crate::isa::dispatch!(@ $isa, $kernel),
        }
    };
    (@ $isa:ident, $kernel:expr) => {
        $crate::isa::Isa::enter($isa, #[inline(always)] || $kernel)
    };
}
pub(crate) use dispatch;

/// The indices of the set bits, in ascending order.
#[inline(always)]
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        index
    })
}

/// The `N` items from `at` on.
#[inline(always)]
pub(crate) fn window<T, const N: usize>(items: &[T], at: usize) -> &[T; N] {
    &items[at..at + N].as_chunks().0[0]
}

/// The `N` items from `at` on.
#[inline(always)]
pub(crate) fn window_mut<T, const N: usize>(items: &mut [T], at: usize) -> &mut [T; N] {
    &mut items[at..at + N].as_chunks_mut().0[0]
}
