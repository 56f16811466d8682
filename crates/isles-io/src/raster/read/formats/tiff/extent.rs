//! The size of a strip or a tile.

#[derive(Clone, Copy)]
pub struct Extent {
    pub rows: usize,
    /// The rows of a whole chunk. The last strip has fewer, though some writers pad it.
    pub full_rows: usize,
    pub cols: usize,
    pub channels: usize,
    pub row_bytes: usize,
}

impl Extent {
    pub fn bytes(self) -> usize {
        self.rows * self.row_bytes
    }

    pub fn padded_bytes(self) -> u64 {
        (self.full_rows * self.row_bytes) as u64
    }
}
