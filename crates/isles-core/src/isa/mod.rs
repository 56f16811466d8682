//! The few operations that need particular instructions, and the choice among them at run time.
//!
//! Every kernel is written once against [`Isa`] and compiled once for each implementation. The two
//! x86 back ends hold the `unsafe` that this takes.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod operations;
mod portable;
mod tables;
mod words;

pub(crate) use operations::{Isa, Portable};
pub(crate) use words::{Adoption, set_bits, window, window_mut};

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
