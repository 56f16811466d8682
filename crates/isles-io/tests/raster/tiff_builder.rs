//! TIFF files put together field by field.

/// A directory of 8-bit grey pixels in one strip, until fields are set otherwise.
#[derive(Clone)]
pub struct Page {
    fields: Vec<(u16, u16, Vec<u8>)>,
    data: Vec<u8>,
}

impl Page {
    pub fn new(height: u32, data: &[u8]) -> Self {
        let page = Self { fields: Vec::new(), data: data.into() };
        let width = data.len() as u32 / height;
        page.with(256, &[width]).with(257, &[height]).with(258, &[8]).with(262, &[1])
    }

    pub fn with(self, tag: u16, values: &[u32]) -> Self {
        self.field(tag, 4, values.iter().flat_map(|value| value.to_le_bytes()).collect())
    }

    pub fn text(self, tag: u16, text: &str) -> Self {
        self.field(tag, 2, format!("{text}\0").into())
    }

    pub fn doubles(self, tag: u16, values: &[f64]) -> Self {
        self.field(tag, 12, values.iter().flat_map(|value| value.to_le_bytes()).collect())
    }

    /// So many pixels across and down to the unit with this code.
    pub fn resolution(self, across: u32, down: u32, unit: u32) -> Self {
        let fraction = |pixels: u32| [pixels, 1].map(u32::to_le_bytes).concat();
        self.field(282, 5, fraction(across)).field(283, 5, fraction(down)).with(296, &[unit])
    }

    fn field(mut self, tag: u16, kind: u16, bytes: Vec<u8>) -> Self {
        self.fields.retain(|field| field.0 != tag);
        self.fields.push((tag, kind, bytes));
        self
    }

    pub fn file(self) -> Vec<u8> {
        tiff(&[self])
    }
}

pub fn tiff(pages: &[Page]) -> Vec<u8> {
    let (mut file, mut link) = (b"II*\0\0\0\0\0".to_vec(), 4);
    let end = |file: &[u8]| (file.len() as u32).to_le_bytes();
    for page in pages {
        let mut page = page.clone();
        if !page.fields.iter().any(|field| field.0 == 273) {
            let length = page.data.len() as u32;
            page = page.with(273, &[file.len() as u32]).with(279, &[length]);
        }
        file.extend(page.data);
        let mut directory = (page.fields.len() as u16).to_le_bytes().to_vec();
        for (tag, kind, mut bytes) in page.fields {
            let count = bytes.len() as u32
                / if kind == 2 {
                    1
                } else if kind == 4 {
                    4
                } else {
                    8
                };
            if bytes.len() > 4 {
                let offset = end(&file).into();
                file.extend(std::mem::replace(&mut bytes, offset));
            }
            bytes.resize(4, 0);
            directory.extend(
                [&tag.to_le_bytes()[..], &kind.to_le_bytes(), &count.to_le_bytes(), &bytes]
                    .concat(),
            );
        }
        let offset = end(&file);
        file[link..link + 4].copy_from_slice(&offset);
        file.extend(directory);
        link = file.len();
        file.extend([0; 4]);
    }
    file
}

pub fn plain() -> Page {
    Page::new(2, &[1, 2, 3, 4, 5, 6])
}
