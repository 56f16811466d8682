//! Small files for the tests, made without the writers of isles.

use bytemuck::{Pod, cast_slice, pod_read_unaligned};
use png::{BitDepth, ColorType};

/// An NPY file in C order. `descr` is NumPy's name of the type, such as `<f4`.
pub fn npy<T: Pod>(descr: &str, shape: &[usize], pixels: &[T]) -> Vec<u8> {
    npy_in_order("False", descr, shape, cast_slice(pixels))
}

/// An NPY file of bytes whose first axis varies fastest.
pub fn fortran_npy(shape: &[usize], pixels: &[u8]) -> Vec<u8> {
    npy_in_order("True", "|u1", shape, pixels)
}

fn npy_in_order(is_fortran: &str, descr: &str, shape: &[usize], bytes: &[u8]) -> Vec<u8> {
    let sides: String = shape.iter().map(|side| format!("{side}, ")).collect();
    let header =
        format!("{{'descr': '{descr}', 'fortran_order': {is_fortran}, 'shape': ({sides})}}");
    [b"\x93NUMPY\x01\x00\x76\x00", format!("{header:117}\n").as_bytes(), bytes].concat()
}

/// The header and the pixels of an NPY file.
pub fn read_npy<T: Pod>(file: &[u8]) -> (&str, Vec<T>) {
    let (header, pixels) = file[10..].split_at(u16::from_le_bytes([file[8], file[9]]).into());
    let pixels = pixels.chunks(size_of::<T>()).map(pod_read_unaligned);
    (str::from_utf8(header).unwrap(), pixels.collect())
}

/// A PNG of one row. With `ColorType::Indexed`, indices 1 and 2 are both black and 0 is white.
pub fn png_row(colour: ColorType, depth: BitDepth, bytes: &[u8]) -> Vec<u8> {
    let (mut file, width) = (Vec::new(), bytes.len() * 8 / depth as usize / colour.samples());
    let mut encoder = png::Encoder::new(&mut file, width as u32, 1);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    if colour == ColorType::Indexed {
        encoder.set_palette(&[255, 255, 255, 0, 0, 0, 0, 0, 0][..]);
    }
    encoder.write_header().unwrap().write_image_data(bytes).unwrap();
    file
}

/// An 8-bit TIFF with a page for each of `pages`. `no_data` is GDAL's field, of three characters.
pub fn tiff(width: usize, pages: &[&[u8]], no_data: Option<&[u8; 3]>) -> Vec<u8> {
    const TEXT: u16 = 2;
    const LONG: u16 = 4;
    let mut file = b"II*\0".to_vec();
    for page in pages {
        let (start, len) = (file.len() as u32 + 4, page.len() as u32);
        file.extend((start + len).to_le_bytes());
        file.extend(*page);
        let (width, height) = (width as u32, len / width as u32);
        let numbers = [
            (256, width),
            (257, height),
            (258, 8),
            (262, 1),
            (273, start),
            (278, height),
            (279, len),
        ];
        let mut fields = numbers.map(|(tag, value)| (tag, LONG, 1, value.to_le_bytes())).to_vec();
        fields.extend(no_data.map(|&[a, b, c]| (42113, TEXT, 4, [a, b, c, 0])));
        file.extend((fields.len() as u16).to_le_bytes());
        for (tag, kind, count, value) in fields {
            file.extend([u16::to_le_bytes(tag), kind.to_le_bytes()].concat());
            file.extend([u32::to_le_bytes(count), value].concat());
        }
    }
    file.extend([0; 4]);
    file
}

/// A binary PBM whose white pixels `is_white` names by row and column. Its rows repeat after `period`.
pub fn pbm(
    [rows, cols]: [usize; 2],
    period: usize,
    is_white: impl Fn(usize, usize) -> bool,
) -> Vec<u8> {
    let byte = |row, first| {
        (first..first + 8).fold(0, |byte, col| byte << 1 | u8::from(!is_white(row, col)))
    };
    let line = |row| (0..cols).step_by(8).map(|first| byte(row, first)).collect::<Vec<u8>>();
    let lines: Vec<_> = (0..period).map(line).collect();
    let mut file = format!("P4 {cols} {rows}\n").into_bytes();
    (0..rows).for_each(|row| file.extend(&lines[row % period]));
    file
}
