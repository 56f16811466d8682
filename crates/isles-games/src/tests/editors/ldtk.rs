use super::{read, read_beside, walls};

const GRID: &str = "#.D/..D";

/// The hero's pivot is at his feet, on the lower edge of his cell.
pub fn level(name: &str) -> String {
    let grid = r#""__cWid":3,"__cHei":2,"__gridSize":8"#;
    format!(
        r#"{{"identifier":"{name}","externalRelPath":null,"layerInstances":[
{{"__identifier":"Things","__type":"Entities",{grid},"entityInstances":[
  {{"__identifier":"Hero","px":[12,8],"__pivot":[0.5,1],"width":8,"height":8}},
  {{"__identifier":"Gate","__tags":["Door"],"px":[16,0],"__pivot":[0,0],"width":8,"height":16}}]}},
{{"__identifier":"Walls","__type":"IntGrid",{grid},"intGridCsv":[2,0,0,0,0,0],"autoLayerTiles":[{{"px":[8,8]}}]}},
{{"__identifier":"Rocks","__type":"Tiles",{grid},"intGridCsv":[],"gridTiles":[{{"px":[0,8]}}]}},
{{"__identifier":"Moss","__type":"AutoLayer",{grid},"autoLayerTiles":[{{"px":[7,9]}},{{"px":[-8,0]}}]}}]}}"#
    )
}

pub fn project(levels: &str) -> String {
    format!(r#"{{"jsonVersion":"1.5.3","levels":[{levels}],"worlds":[]}}"#)
}

const EXTERNAL: &str =
    r#"{"identifier":"Two","layerInstances":null,"externalRelPath":"game/Two.ldtkl"}"#;

#[test]
fn each_level_is_a_case_wherever_it_is_kept() {
    let (one, two) = (level("One"), level("Two"));
    let old = one.replace(r#""intGridCsv":[2,0,0,0,0,0]"#, r#""intGrid":[{"coordId":0,"v":1}]"#);
    for file in [
        project(&format!("{one},{two}")),
        project(&format!("{old},{EXTERNAL}")),
        format!(r#"{{"levels":[],"worlds":[{{"levels":[{one}]}},{{"levels":[{EXTERNAL}]}}]}}"#),
    ] {
        let reading = read_beside(&[("game/Two.ldtkl", &two)], &walls("Walls"), file);
        assert_eq!(reading.starts, [[0, 1]; 2]);
        assert_eq!(reading.clean(), [GRID; 2]);
    }
    assert_eq!(read(&walls("Walls"), two).clean(), [GRID]);
}

#[test]
fn layers_of_tiles_count_as_well_as_values() {
    for (layer, grid) in [("Rocks", "..D/#.D"), ("Moss", "..D/.#D")] {
        assert_eq!(read(&walls(layer), project(&level("One"))).clean(), [grid]);
    }
}

#[test]
fn bad_projects_say_what_is_wrong() {
    let with = |from: &str, to: &str| project(&level("One").replace(from, to));
    for (file, fault) in [
        (project(""), "the project has no level"),
        (project(EXTERNAL), "level `Two`: file `game/Two.ldtkl`: "),
        (
            with("[2,0,", "["),
            "level `One`: layer `Walls`: the file is damaged: expected `intGridCsv` to be 6 values",
        ),
        (with("[12,8]", "[12]"), "level `One`: layer `Things`: the file is damaged: expected `px`"),
        (
            with("Hero", "Nero"),
            "level `One`: the start object `Hero` appears nowhere; the objects are `Door`, `Gate`, `Nero`",
        ),
        (
            with("Walls", "Cliffs"),
            "there is no layer `Walls`; the layers are `Things`, `Cliffs`, `Rocks`, `Moss`",
        ),
    ] {
        read(&walls("Walls"), file).assert_fault(fault);
    }
}
