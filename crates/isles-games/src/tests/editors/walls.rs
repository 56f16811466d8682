//! Walls from some values, from objects and from the properties of tiles.

use super::tiled::{layer, tmx};
use super::{read, read_beside, walls};
use crate::{Rules, Start};

/// Each level uses one value, and the project two.
const PROJECT: &str = r#"{"defs": {
  "layers": [{"identifier": "Ground", "intGridValuesGroups": [{"uid": 1, "identifier": "solid"}], "intGridValues": [
    {"value": 1, "identifier": "dirt", "groupUid": 1}, {"value": 2, "identifier": "ladder", "groupUid": 0}, {"value": 5}]}],
  "tilesets": [{"uid": 7, "enumTags": [{"enumValueId": "Solid", "tileIds": [4]}]}]},
"levels": [
  {"layerInstances": [{"__identifier": "Ground", "__type": "IntGrid", "__cWid": 3, "__cHei": 1, "__gridSize": 8, "intGridCsv": [0, 1, 0]}]},
  {"layerInstances": [{"__identifier": "Ground", "__type": "IntGrid", "__cWid": 3, "__cHei": 1, "__gridSize": 8, "intGridCsv": [0, 0, 2]},
    {"__identifier": "Art", "__type": "Tiles", "__cWid": 3, "__cHei": 1, "__gridSize": 8, "__tilesetDefUid": 7,
     "gridTiles": [{"px": [8, 0], "t": 4}, {"px": [8, 0], "t": 0}, {"px": [16, 0], "t": 3}]}]}]}"#;

fn from_corner(rules: Rules) -> Rules {
    Rules { start: Start::Cell([0, 0]), ..rules }
}

fn with_property(name: &str, rules: Rules) -> Rules {
    Rules { wall_properties: vec![name.into()], ..from_corner(rules) }
}

#[test]
fn a_layer_of_several_values_needs_those_that_count() {
    let with = |layer| read(&from_corner(walls(layer)), PROJECT);
    for layer in ["Ground=dirt", "Ground=1", "Ground=solid", "Ground=5, dirt"] {
        assert_eq!(with(layer).clean(), [".#.", "..."]);
    }
    assert_eq!(with("Ground=dirt,2").clean(), [".#.", "..#"]);
    with("Ground")
        .assert_fault("the layer `Ground` uses the values 1 (`dirt`), 2 (`ladder`): name");
    with("Ground=mud").assert_fault(
        "the layer `Ground` has no `mud`; the values are 1 (`dirt`), 2 (`ladder`), 5",
    );
    with("Art=1").assert_fault("the layer `Art` has tiles");
    assert_eq!(read(&with_property("Solid", Rules::default()), PROJECT).clean(), ["...", ".#."]);
}

#[test]
fn a_cell_is_a_wall_if_its_middle_lies_in_an_object() {
    let map = |objects: &str| tmx("", objects).replace(r#"tileheight="8""#, "tileheight='16'");
    for (object, grid) in [
        ("x='16' y='16' width='48' height='16'>", "..../.###/...."),
        ("x='26' y='0' width='12' height='48'>", "..../..../...."),
        ("x='19' y='3' width='42' height='42'><ellipse/>", "..#./.###/..#."),
        ("x='48' y='0' width='48' height='16' rotation='90'>", "..#./..#./..#."),
        ("x='18' y='-2' width='70' height='6' rotation='45'>", ".#../..#./...#"),
        ("x='18' y='-6' width='80' height='10' rotation='45'><ellipse/>", ".#../..#./...#"),
        ("x='64' y='0'><polygon points='0,0 0,48 -50,48'/>", "...#/..##/.###"),
        ("x='0' y='0' width='64' height='48'><text>Hello</text>", "..../..../...."),
    ] {
        let file = map(&format!("<object {object}</object>"));
        assert_eq!(read(&from_corner(walls("Things")), file).clean(), [grid], "{object}");
    }
    let file = map("<object class='Rock' x='16' width='16' height='16'/>
        <object class='Path' x='32'><polyline points='0,0 0,48'/></object>");
    let with = |layer| read(&from_corner(walls(layer)), &file);
    assert_eq!(with("Things=Rock").clean(), [".#../..../...."]);
    with("Things").assert_fault("layer `Things`: the line at 1,2 has no inside");
    with("Things=Rok")
        .assert_fault("the layer `Things` has no `Rok`; the objects are `Hero`, `Path`, `Rock`");
}

#[test]
fn a_property_makes_a_tile_a_wall() {
    let tile = |id, value| {
        format!(
            "<tile id='{id}'><properties><property name='hard' type='bool' value='{value}'/></properties></tile>"
        )
    };
    let xml = format!("<tileset>{}{}</tileset>", tile(0, false), tile(1, true));
    let json = r#"{"tiles": [{"id": 1, "properties": [{"name": "hard", "value": true}]}]}"#;
    let old = r#"{"tileproperties": {"1": {"hard": true}}}"#;
    let layers = layer("Low", &[1, 2, 1, 3, 0, 0, 0, 0, 0, 0, 0, 0])
        + &layer("High", &[0, 0, 0, 0, 0x8000_0002, 1, 0, 0, 0, 0, 0, 0]);
    let file = tmx(&layers, "<object gid='2' x='48' y='24'/><object width='64' height='24'/>");
    for tileset in [&xml, json, old] {
        let with = |name, rules| {
            read_beside(&[("tiles.tsx", tileset)], &with_property(name, rules), &file)
        };
        assert_eq!(with("hard", Rules::default()).clean(), [".#../#.../...#"]);
        assert_eq!(with("hard", walls("Low")).clean(), [".#../..../...."]);
        with("soft", walls("Low"))
            .assert_fault("the property `soft` is true for no tile; those that are: `hard`");
    }
    read(&with_property("hard", walls("Low")), tmx(&layers, ""))
        .assert_fault("the tileset `tiles.tsx` is needed");
}
