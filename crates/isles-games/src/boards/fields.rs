//! The fields of a binary header, one after another.

use isles_io::text::Diagnostic;

/// The bytes that are still to be read.
pub struct Fields<'a>(pub &'a [u8]);

impl<'a> Fields<'a> {
    pub fn take(&mut self, length: usize) -> Result<&'a [u8], Diagnostic> {
        self.0.split_off(..length).ok_or_else(cut_header)
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], Diagnostic> {
        self.take(N).map(|bytes| std::array::from_fn(|nth| bytes[nth]))
    }

    /// A big-endian number in two bytes.
    pub fn count(&mut self) -> Result<usize, Diagnostic> {
        Ok(u16::from_be_bytes(self.array()?).into())
    }

    /// Passes over text in any encoding that ends in a zero byte.
    pub fn skip_string(&mut self) -> Result<(), Diagnostic> {
        self.take(memchr::memchr(0, self.0).ok_or_else(cut_header)? + 1).map(drop)
    }
}

pub fn cut_header() -> Diagnostic {
    Diagnostic::new("the file is cut off: it ends inside its header")
}
