use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};

use super::{read, read_beside, walls};
use crate::tests::utf16;
use crate::{Rules, Start};

/// One tile is flipped, and one empty cell has a flag left over.
const IDS: [u32; 12] = [1, 0, 0, 0x8000_0002, 0, 0x4000_0000, 0, 0, 7, 7, 0, 7];
const GRID: &str = "#..#/..../##.#";
const TILESET: &[(&str, &str)] = &[("tiles.tsx", "<tileset/>")];
const HERO: &str = r#"<object name="Hero" x="20" y="10"><point/></object>"#;

/// A map of 3 rows and 4 columns, whose cells are 8 pixels high and 16 wide.
pub fn tmx(layers: &str, objects: &str) -> String {
    format!(
        r#"<?xml version="1.0"?>
<map orientation="orthogonal" width="4" height="3" tilewidth="16" tileheight="8" infinite="0">
 <tileset firstgid="1" source="tiles.tsx"/>{layers}<objectgroup name="Things">{HERO}{objects}</objectgroup>
</map>"#
    )
}

fn tmj(data: &str) -> String {
    format!(
        r#"{{"height":3,"infinite":false,"layers":[{{{data},"height":3,"name":"Walls","type":"tilelayer","width":4}},
{{"type":"objectgroup","objects":[{{"type":"Hero","name":"","x":20,"y":10}}]}}],"tileheight":8,"tilewidth":16,"width":4}}"#
    )
}

fn csv(ids: &[u32]) -> String {
    ids.iter().map(u32::to_string).collect::<Vec<_>>().join(",\r\n")
}

pub fn layer(name: &str, ids: &[u32]) -> String {
    format!(
        r#"<layer name="{name}" width="4" height="3"><data encoding="csv">{}</data></layer>"#,
        csv(ids)
    )
}

pub fn with_objects(objects: &str) -> String {
    tmx(&layer("Walls", &IDS), objects)
}

pub fn every_encoding() -> Vec<String> {
    let bytes = IDS.map(u32::to_le_bytes).concat();
    let mut zlib = ZlibEncoder::new(Vec::new(), Compression::fast());
    let mut gzip = GzEncoder::new(Vec::new(), Compression::fast());
    zlib.write_all(&bytes).and_then(|()| gzip.write_all(&bytes)).unwrap();
    let elements =
        IDS.map(|id| if id == 0 { "<tile/>".into() } else { format!("<tile gid='{id}'/>") });
    let with_data = |data: String| tmx(&format!(r#"<layer name="Walls">{data}</layer>"#), "");
    let mut files = vec![
        with_objects(""),
        with_data(format!("<data>{}</data>", elements.concat())),
        tmj(&format!(r#""data":[{}]"#, csv(&IDS))),
    ];
    for (name, packed) in [
        ("zstd", zstd::encode_all(&bytes[..], 1).unwrap()),
        ("zlib", zlib.finish().unwrap()),
        ("gzip", gzip.finish().unwrap()),
        ("", bytes),
    ] {
        let text = STANDARD.encode(packed);
        files.push(with_data(format!(
            "<data encoding='base64' compression='{name}'>\n {text}\n</data>"
        )));
        files.push(tmj(&format!(r#""data":"{text}","encoding":"base64","compression":"{name}""#)));
    }
    files
}

#[test]
fn every_way_of_saving_gives_one_level() {
    let old = with_objects("").replace("<map", "<!DOCTYPE map SYSTEM \"map.dtd\">\n<map");
    for file in every_encoding().into_iter().chain([old]) {
        for saved in [utf16(&file), format!("\u{feff}{file}").into(), file.into()] {
            let reading = read(&walls("Walls"), saved);
            assert_eq!(reading.starts, [[1, 1]]);
            assert_eq!(reading.clean(), [GRID]);
        }
    }
}

#[test]
fn layers_go_by_their_name_their_path_or_their_group() {
    let (top, rest) = ([&IDS[..4], &[0; 8]].concat(), [&[0; 4], &IDS[4..]].concat());
    let inner = format!("<group name='B'>{}</group>", layer("Rest", &rest));
    let file = tmx(&format!("<group name='A'>{}{inner}</group>", layer("Top", &top)), "");
    for (name, grid) in [("A", GRID), ("Top", "#..#/..../...."), ("A/B/Rest", "..../..../##.#")] {
        assert_eq!(read(&walls(name), &file).clean(), [grid]);
    }
    let floor_layers = vec!["Top".into(), "B".into()];
    let floors = Rules { start: Start::Cell([0, 0]), floor_layers, ..Rules::default() };
    assert_eq!(read(&floors, &file).clean(), [".##./####/..#."]);
    let both = Rules { wall_layers: vec!["Rest".into()], ..floors };
    assert_eq!(read(&both, &file).clean(), [".##./####/####"]);

    let listing = "; the layers are `A/Top`, `A/B/Rest`, `Things`";
    read(&walls("top"), &file).assert_fault(&format!("there is no layer `top`{listing}"));
    read(&Rules::default(), &file).assert_fault(&format!(
        "name the walls with --wall-layer, --floor-layer or --wall-property{listing}"
    ));
}

#[test]
fn an_infinite_map_ends_with_its_tiles_whatever_its_chunks() {
    let infinite = |[top, left]: [i32; 2], side: i32| {
        let id = |row: i32, col: i32| match (row - top, col - left) {
            (row @ 0..3, col @ 0..4) => IDS[(4 * row + col) as usize],
            _ => 0,
        };
        let corners = (-16..16).step_by(side as usize);
        let chunks =
            corners.clone().flat_map(|y| corners.clone().map(move |x| (y, x))).map(|(y, x)| {
                let ids: Vec<_> =
                    (0..side * side).map(|at| id(y + at / side, x + at % side)).collect();
                format!(
                    "<chunk x='{x}' y='{y}' width='{side}' height='{side}'>{}</chunk>",
                    csv(&ids)
                )
            });
        let layer = format!(
            "<layer name='Walls'><data encoding='csv'>{}</data></layer>",
            chunks.collect::<String>()
        );
        let place = format!(r#"x="{}" y="{}""#, 20 + 16 * left, 10 + 8 * top);
        let file = tmx(&layer, "").replace(r#"infinite="0""#, r#"infinite="1""#);
        let reading = read(&walls("Walls"), file.replace(r#"x="20" y="10""#, &place));
        (reading.starts[0], reading.clean())
    };
    for side in [4, 16] {
        assert_eq!(infinite([0, 0], side), ([1, 1], vec![GRID.into()]));
        assert_eq!(infinite([-2, -7], side), ([1, 1], vec![GRID.into()]));
        assert_eq!(infinite([1, -1], side), ([2, 1], vec![format!("####/{GRID}")]));
    }
}

#[test]
fn an_object_covers_the_cells_whose_middles_it_holds() {
    for (object, grid) in [
        ("x='32' y='0' width='16' height='24'>", "#.D#/..D./##D#"),
        ("x='33' y='1' width='29' height='15'>", "#.DD/..DD/##.#"),
        ("x='33' y='0' width='2' height='16'>", "#.D#/..D./##.#"),
        ("x='32' y='16' width='16' height='8' gid='2147483649'>", "#..#/..D./##.#"),
        ("x='48' y='0' width='16' height='16' rotation='90'>", "#.D#/..D./##.#"),
        ("x='48' y='16'><polygon points='0,0 -16,0 -16,8'/>", "#..#/..../##D#"),
        ("x='48' y='8' width='99' height='8'>", "#..#/...D/##.#"),
    ] {
        let file = with_objects(&format!("<object class='Door' {object}</object>"));
        assert_eq!(read_beside(TILESET, &walls("Walls"), file).clean(), [grid], "{object}");
    }
    let moved = with_objects("").replace(r#"name="Things""#, "offsetx='16' offsety='-8'");
    assert_eq!(read(&walls("Walls"), moved).starts, [[0, 2]]);
    read(&walls("Walls"), with_objects("<object type='Door' x='64' y='0'/>"))
        .assert_fault("the object `Door` at 0,4 is outside the level");
}

#[test]
fn objects_inherit_from_templates_and_tiles() {
    let tileset = "<tileset objectalignment='topleft'><tile id='2' type='Door'/></tileset>";
    let template = r#"{"object":{"gid":3,"width":16,"height":8},"tileset":{"firstgid":1,"source":"../tiles.tsx"}}"#;
    let named = "<template><object name='Door' width='16' height='8'/></template>";
    let others = [("tiles.tsx", tileset), ("parts/a.tj", template), ("b.tx", named)];
    for object in ["gid='3'", "template='parts/a.tj'", "template='b.tx'"] {
        let file = with_objects(&format!("<object {object} x='32' y='8'/>"));
        assert_eq!(read_beside(&others, &walls("Walls"), file).clean(), ["#..#/..D./##.#"]);
    }
    for (object, lack) in
        [("template='b.tx'", "template `b.tx`"), ("gid='3'", "tileset `tiles.tsx`")]
    {
        read(&walls("Walls"), with_objects(&format!("<object {object}/>")))
            .assert_fault(&format!("layer `Things`: the {lack} is needed, but cannot be read"));
    }
}

#[test]
fn a_tile_object_lies_where_the_offset_of_its_tileset_draws_it() {
    for (size, offset) in [
        ("tilewidth='16' tileheight='8'", "x='16' y='8'"),
        ("tilewidth='4' tileheight='2'", "x='4' y='2'"),
    ] {
        let tileset = format!("<tileset {size}><tileoffset {offset}/></tileset>");
        let file = with_objects("<object type='Door' gid='1' x='16' y='8' width='16' height='8'/>");
        assert_eq!(
            read_beside(&[("tiles.tsx", &tileset)], &walls("Walls"), file).clean(),
            ["#..#/..D./##.#"]
        );
    }
}

#[test]
fn an_isometric_map_is_its_grid_and_other_lattices_are_refused() {
    let file = with_objects("<object type='Door' gid='1' x='24' y='24' width='16' height='40'/>");
    let reading = read_beside(TILESET, &walls("Walls"), file.replace("orthogonal", "isometric"));
    assert_eq!((reading.starts[0], reading.clean()), ([1, 2], vec!["#..#/..../##D#".into()]));
    for lattice in ["hexagonal", "staggered"] {
        read(&walls("Walls"), file.replace("orthogonal", lattice))
            .assert_fault(&format!("the map is `{lattice}`"));
    }
}

#[test]
fn bad_maps_say_what_is_wrong() {
    let packed = |name: &str, text: &str| {
        tmj(&format!(r#""data":"{text}","encoding":"base64","compression":"{name}""#))
    };
    let data = "layer `Walls`: the file is damaged: the data";
    for (file, fault) in [
        (tmx(&layer("Walls", &IDS[1..]), ""), format!("{data} has 11 cells of 12")),
        (packed("", &"A".repeat(80)), format!("{data} has more than its 12 cells")),
        (tmj(r#""data":[-1]"#), format!("{data} holds something that is not a tile's id")),
        (packed("zlib", "AAAA"), format!("{data} is not valid zlib")),
        (packed("", "A?"), format!("{data} is not valid base64")),
        (packed("lz4", ""), "layer `Walls`: the compression `lz4` is not one of Tiled's".into()),
        (
            with_objects("").replace("=\"4\"", "='99999999'"),
            "layer `Walls`: a level may have no more than".into(),
        ),
        (
            with_objects("").replace("=\"16\"", "='0'"),
            "the file is damaged: expected `tilewidth`".into(),
        ),
        (with_objects(HERO), "expected one start `Hero`, found one at 1,1 and one at 1,1".into()),
        (
            with_objects("").replace("Hero", "Nero"),
            "the start object `Hero` appears nowhere; the objects are `Nero`".into(),
        ),
    ] {
        read(&walls("Walls"), file).assert_fault(&fault);
    }
}
