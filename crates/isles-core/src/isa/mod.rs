//! The few operations that need particular instructions, and the choice among them at run time.
//!
//! Every kernel is written once against [`Isa`] and compiled once for each implementation. The vector
//! back ends hold the `unsafe` that this takes.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
mod neon;
mod operations;
mod portable;
mod tables;
mod words;

use std::sync::LazyLock;

pub(crate) use operations::{Isa, Portable};
pub(crate) use words::{Adoption, set_bits, window, window_mut};

/// An instruction set that this processor is known to have.
#[derive(Clone, Copy, Debug)]
pub struct SimdLevel(pub(crate) Backend);

#[derive(Clone, Copy, Debug)]
pub(crate) enum Backend {
    Portable(Portable),
    #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
    Neon(neon::Neon),
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Avx512),
}

impl SimdLevel {
    /// The names of the levels of all processors, slowest first.
    pub const NAMES: [&str; 4] = ["portable", "neon", "avx2", "avx512"];

    /// Every level that this processor has, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let backends = [
            Some(Backend::Portable(Portable)),
            #[cfg(all(
                target_arch = "aarch64",
                target_feature = "neon",
                target_endian = "little"
            ))]
            Some(Backend::Neon(neon::Neon)),
            #[cfg(target_arch = "x86_64")]
            avx2::Avx2::detect().map(Backend::Avx2),
            #[cfg(target_arch = "x86_64")]
            avx512::Avx512::detect().map(Backend::Avx512),
        ];
        backends.into_iter().flatten().map(Self)
    }

    /// The fastest level that this processor has and `ISLES_SIMD` allows.
    #[inline]
    pub fn best() -> Self {
        static BEST: LazyLock<SimdLevel> = LazyLock::new(|| {
            let allowed = SimdLevel::available().filter(|level| SimdLevel::allows(level.name()));
            allowed.last().unwrap_or(SimdLevel(Backend::Portable(Portable)))
        });
        *BEST
    }

    /// Whether `ISLES_SIMD` allows the level of this name.
    pub fn allows(name: &str) -> bool {
        let cap = CAP.as_ref().map_or(Self::NAMES.len() - 1, |&cap| cap);
        Self::NAMES[..=cap].contains(&name)
    }

    /// What a user is to be told, if `ISLES_SIMD` names no level and so caps nothing.
    pub fn warning() -> Option<String> {
        let names = Self::NAMES.join(", ");
        let text = CAP.as_ref().err().filter(|text| !text.is_empty())?;
        Some(format!("ISLES_SIMD is {text:?}, which has no effect: it must be one of {names}"))
    }

    /// The level's name, as `ISLES_SIMD` takes it.
    pub fn name(self) -> &'static str {
        match self.0 {
            Backend::Portable(_) => "portable",
            #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
            Backend::Neon(_) => "neon",
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Backend::Avx512(_) => "avx512",
        }
    }
}

/// Which of the names `ISLES_SIMD` has, or else its text.
static CAP: LazyLock<Result<usize, String>> = LazyLock::new(|| {
    let text =
        std::env::var_os("ISLES_SIMD").unwrap_or_default().to_string_lossy().trim().to_owned();
    SimdLevel::NAMES.iter().position(|name| name.eq_ignore_ascii_case(&text)).ok_or(text)
});

/// Evaluates an expression with `$isa` bound to the level's [`Isa`], and compiled for it.
macro_rules! dispatch {
    ($level:expr, $isa:ident => $kernel:expr) => {
        match $level.0 {
            $crate::isa::Backend::Portable($isa) => $crate::isa::dispatch!(@ $isa, $kernel),
            #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
            $crate::isa::Backend::Neon($isa) => $crate::isa::dispatch!(@ $isa, $kernel),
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
