//! The file formats that `isles` reads and writes.
