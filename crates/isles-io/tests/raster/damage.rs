//! Damaged files give pixels or an error, but no panic, hang or large allocation.

use std::io::Cursor;

use fastrand::Rng;
use isles_io::raster::{Content, Error, Header, Options, OutputFormat, SampleType, View, Writer};

use crate::support::*;
use crate::tiff_builder::{plain, tiff};

const ROUNDS: usize = 150;

const OPTIONS: Options = Options::within(4 << 20);

fn originals() -> Vec<(String, Vec<u8>)> {
    let typed = [
        "P1 3 2\n101\n010",
        "P3 2 1 300\n1 2 3 4 5 300",
        "P7\nWIDTH 2\nHEIGHT 1\nDEPTH 1\nMAXVAL 255\nENDHDR\nab",
        "1;0,5;-3\n2;nan;1e9\n",
        "0 1 2\n3 4 5\n",
        "A title\r\n,a,b\r\n0,1,2\r\n1,3,4\r\n# end",
        "Some map\n#.é\n..#\n# end\n",
        " #é#\n #. \n",
        "ncols 2\nnrows 2\nxllcorner 0\nyllcenter 1\ncellsize 2\nnodata_value -9\n1 -9\n0 2.5\n",
        "type octile\nheight 2\nwidth 2\nmap\n.@\nT.\n",
    ];
    let mut all = files("");
    all.retain(|(name, _)| !name.starts_with("large"));
    all.extend(typed.map(|text| (text.into(), text.into())));
    let ome = r#"<OME><Image><Pixels SizeZ="2" SizeC="1" SizeT="1" PhysicalSizeX="2" PhysicalSizeY="2"
        DimensionOrder="XYZCT"><TiffData IFD="1" FirstZ="0"/><TiffData IFD="0" FirstZ="1"/></Pixels></Image></OME>"#;
    let imagej = "ImageJ=1\nimages=2\nslices=2\nchannels=1\nunit=\\u00B5m\nspacing=2\ncf=0\nc0=1\n";
    for text in [ome, imagej, r#"{"shape": [2, 2, 3], "axes": "ZYX", "truncated": true}"#] {
        let first = plain().text(270, text).resolution(2, 3, 1).text(42113, "-1.#INF");
        all.push((text.into(), tiff(&[first, plain()])));
    }
    let header = Header::new(&[2, 2, 3], SampleType::I16).unwrap();
    for name in ["a.nii", "a.nii.gz", "a.npy.gz"] {
        let (mut bytes, format) = (Cursor::new(Vec::new()), OutputFormat::of(name.as_ref()));
        let mut writer =
            Writer::new(&mut bytes, format.unwrap(), &header, Content::Values { background: None })
                .unwrap();
        writer.write(&[-3i16; 12], None).unwrap();
        writer.finish().unwrap();
        all.push((name.into(), bytes.into_inner()));
    }
    all
}

fn damage(bytes: &mut Vec<u8>, random: &mut Rng) {
    // Most of what steers a decoder lies near one end of a file.
    let near = random.usize(..bytes.len().min(200));
    let at = [near, bytes.len() - 1 - near, random.usize(..bytes.len())][random.usize(..3)];
    match random.u8(..8) {
        0 => bytes.insert(at, b"09 \n,;-"[random.usize(..7)]),
        1 => bytes.truncate(at + 1),
        2 => bytes[at..].iter_mut().take(4).for_each(|byte| *byte = 0xFF),
        3 | 4 => bytes[at] = random.u8(..9),
        5 => bytes[at] ^= 1 << random.u8(..8),
        _ => bytes[at] = random.u8(..),
    }
}

#[test]
fn random_damage() {
    let views = [View::Grey, View::Value, View::Mask { dark: true }, View::AnyOf("1")];
    for (name, original) in originals() {
        let mut random = Rng::with_seed(original.len() as u64);
        for round in 0..ROUNDS {
            let mut bytes = original.clone();
            (0..random.u8(1..4)).for_each(|_| damage(&mut bytes, &mut random));
            let outcome =
                open_with(&bytes, OPTIONS).and_then(|reader| match views.get(round % 5) {
                    Some(&view) => reader.read_all(view).map(drop),
                    None => reader.read_picture([0; 3]).map(drop),
                });
            let is_unsound =
                matches!(outcome, Err(Error::Crashed(_) | Error::OutOfMemory(_) | Error::Io(_)));
            assert!(!is_unsound, "{name}, round {round}: {outcome:?}");
        }
    }
}

#[test]
fn a_cut_file_never_gives_other_pixels() {
    for (name, bytes) in files("") {
        let read = |bytes| open_with(bytes, OPTIONS)?.read_all(View::Value).map(|slab| slab.pixels);
        let Ok(whole) = read(&bytes) else { continue };
        // Shorter than its signature, a file may pass for text.
        for length in (18..bytes.len()).rev().step_by(13) {
            let cut = read(&bytes[..length]);
            assert!(
                cut.is_err() || cut.is_ok_and(|pixels| pixels == whole),
                "{name} cut to {length}"
            );
        }
    }
}
