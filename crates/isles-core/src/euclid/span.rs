//! Copying lines out of a buffer and back.

use crate::isa::{window, window_mut};

/// Where some lines that are side by side lie in a buffer.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub first: usize,
    /// The step along a line.
    pub stride: usize,
    /// The number of lines.
    pub lanes: usize,
    pub len: usize,
}

impl Span {
    /// Copies the lines out of a buffer. Lanes that are left over get the default.
    #[inline(always)]
    pub fn gather<const ABREAST: usize, S: Copy, T: Copy + Default>(
        self,
        pixels: &[S],
        lines: &mut [T],
        convert: impl Fn(S) -> T,
    ) {
        if ABREAST == 1 {
            return map(&pixels[self.first..][..self.len], lines, &convert);
        }
        for (at, out) in lines.as_chunks_mut::<ABREAST>().0[..self.len].iter_mut().enumerate() {
            let pixels = &pixels[self.first + at * self.stride..][..self.lanes];
            if self.lanes == ABREAST {
                map(window::<S, ABREAST>(pixels, 0), out, &convert);
            } else {
                out.fill(T::default());
                map(pixels, out, &convert);
            }
        }
    }

    /// Copies the lines back.
    #[inline(always)]
    pub fn scatter<const ABREAST: usize, S: Copy, T>(
        self,
        lines: &[S],
        pixels: &mut [T],
        convert: impl Fn(S) -> T,
    ) {
        if ABREAST == 1 {
            return map(lines, &mut pixels[self.first..][..self.len], &convert);
        }
        for (at, line) in lines.as_chunks::<ABREAST>().0[..self.len].iter().enumerate() {
            let out = &mut pixels[self.first + at * self.stride..][..self.lanes];
            if self.lanes == ABREAST {
                map(line, window_mut::<T, ABREAST>(out, 0), &convert);
            } else {
                map(line, out, &convert);
            }
        }
    }
}

#[inline(always)]
fn map<S: Copy, T>(from: &[S], to: &mut [T], convert: &impl Fn(S) -> T) {
    for (to, &from) in to.iter_mut().zip(from) {
        *to = convert(from);
    }
}
