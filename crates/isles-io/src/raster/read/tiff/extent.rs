//! The size of a strip or a tile.

#[derive(Clone, Copy)]
pub struct Extent {
    pub rows: usize,
    pub cols: usize,
    pub channels: usize,
    pub row_bytes: usize,
}

impl Extent {
    pub fn bytes(self) -> usize {
        self.rows * self.row_bytes
    }
}
