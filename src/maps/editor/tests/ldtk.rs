//! LDtk projects. In the IntGrid layers, 1 is a wall, 2 lava, 3 `fog` and 4 has no identifier.

use proptest::prelude::*;
use serde_json::{Value, json};

use super::{legend, legend_with, picture, read, read_files, refusal, rows};
use crate::maps::legend::Meaning;

pub fn project(levels: &[Value]) -> Value {
    let values = json!([
        {"value": 2, "identifier": "lava"}, {"value": 1, "identifier": "wall"},
        {"value": 3, "identifier": "fog"}, {"value": 4, "identifier": null},
    ]);
    let fog = json!([{"value": 3, "identifier": "fog"}]);
    json!({"defs": {"layers": [{"uid": 1, "intGridValues": values}, {"uid": 2, "intGridValues": fog}]}, "levels": levels})
}

/// The topmost layer comes first.
pub fn level(name: &str, [width, height]: [usize; 2], layers: &[Value]) -> Value {
    json!({"identifier": name, "pxWid": width, "pxHei": height, "layerInstances": layers})
}

pub fn int_grid(size: usize, columns: usize, values: &[u32]) -> Value {
    json!({
        "__identifier": "Ground", "__type": "IntGrid", "__cWid": columns, "__cHei": values.len() / columns,
        "__gridSize": size, "__pxTotalOffsetX": 0, "__pxTotalOffsetY": 0, "layerDefUid": 1, "intGridCsv": values,
    })
}

pub fn entities(entities: &[Value]) -> Value {
    json!({
        "__identifier": "Entities", "__type": "Entities", "__cWid": 1, "__cHei": 1, "__gridSize": 4, "layerDefUid": 3,
        "entityInstances": entities,
    })
}

pub fn entity(name: &str, px: [usize; 2], [width, height]: [usize; 2], pivot: [f32; 2], field: &Value) -> Value {
    json!({
        "__identifier": name, "px": px, "width": width, "height": height, "__pivot": pivot,
        "fieldInstances": [{"__identifier": "holds", "__value": field}, {"__identifier": "key", "__value": null}],
    })
}

fn single(size: [usize; 2], layers: &[Value]) -> String {
    project(&[level("Cave", size, layers)]).to_string()
}

#[test]
fn entities_have_pivots_sizes_and_fields() {
    let things = entities(&[
        entity("start", [8, 16], [16, 16], [0.5, 1.0], &json!(3)),
        entity("door", [32, 0], [16, 32], [1.0, 0.0], &Value::Null),
        entity("Item", [40, 8], [20, 20], [0.5, 0.5], &json!(["Gold", "KeyA"])),
        entity("Item", [40, 24], [20, 20], [0.5, 0.5], &json!("Bread")),
        entity("Torch", [0, 16], [16, 16], [0.0, 0.0], &Value::Null),
    ]);
    let map = single([48, 32], &[things, int_grid(16, 3, &[0, 1, 3, 1, 1, 4])]);
    assert_eq!(rows("a.LDTK", &map), ["@Dk", "#D1"]);
    assert_eq!(
        read("a.ldtk", &map).unwrap().warnings,
        ["IntGrid value `Ground:4`", "IntGrid value `fog`", "entity `Torch`"]
            .map(|kind| format!("ignored_in_map: ignored {kind}"))
    );
}

#[test]
fn a_value_without_an_identifier_goes_by_its_layer() {
    for key in ["Ground", "Ground:4"] {
        let legend = legend_with(&[(key, Meaning::Wall)]);
        let map = single([32, 16], &[int_grid(16, 2, &[3, 4])]);
        let mut file = read_files(&[("a.ldtk", map.as_bytes())], &legend, None).0.unwrap();
        assert_eq!(picture(&file.drawings.remove(0).1.unwrap()), [".#"]);
    }
}

#[test]
fn the_cells_are_those_of_the_finest_layer_that_matters() {
    let mut fog = int_grid(4, 1, &[3]);
    fog["layerDefUid"] = 2.into();
    let mut coarse = int_grid(16, 2, &[2, 0]);
    coarse["__pxTotalOffsetX"] = 8.into();
    assert_eq!(
        rows("a.ldtk", &single([32, 16], &[fog, int_grid(8, 4, &[0, 0, 1, 1, 0, 0, 0, 0]), coarse])),
        [".L##", ".LL."]
    );

    let mut shifted = int_grid(16, 2, &[0, 1]);
    shifted["__pxTotalOffsetX"] = 8.into();
    let start = entities(&[entity("start", [8, 0], [16, 16], [0.0, 0.0], &Value::Null)]);
    assert_eq!(rows("a.ldtk", &single([32, 16], &[start, shifted])), ["@#"]);
}

#[test]
fn levels_come_from_worlds_and_separate_files_and_fail_one_by_one() {
    let inside = |name| level(name, [16, 16], &[int_grid(16, 1, &[1])]);
    let outside = |name: &str| {
        let path = format!("a\\{name}.ldtkl");
        json!({"identifier": name, "pxWid": 16, "pxHei": 16, "layerInstances": null, "externalRelPath": path})
    };
    let mut map = project(&[]);
    map["worlds"] = json!([
        {"identifier": "Day", "levels": [inside("Hall"), outside("Lost"), outside("Cellar")]},
        {"identifier": "Night", "levels": [inside("Hall")]},
    ]);
    let (map, cellar) = (map.to_string(), inside("Cellar").to_string());
    let read =
        |level| read_files(&[("a.ldtk", map.as_bytes()), ("a/Cellar.ldtkl", cellar.as_bytes())], &legend(), level);
    let outcomes = |level| {
        let drawings = read(level).0.unwrap().drawings.into_iter();
        drawings.map(|(name, drawing)| format!("{} {}", name.unwrap(), drawing.is_ok())).collect::<Vec<_>>()
    };
    assert_eq!(outcomes(None), ["Day/Hall true", "Lost false", "Cellar true", "Night/Hall true"]);
    assert_eq!([outcomes(Some("Night/Hall")), outcomes(Some("Cellar"))], [["Night/Hall true"], ["Cellar true"]]);
    assert_eq!([read(None).1.len(), read(Some("Cellar")).1.len()], [3, 2]);
    assert_eq!(read(Some("celar")).0.unwrap_err().remedy(), Some("did you mean `Cellar`?"));
    assert!(read(Some("Hall")).0.unwrap_err().to_string().contains("`Day/Hall`, `Night/Hall`"));
}

#[test]
fn an_undefined_value_is_named_with_its_cell() {
    assert!(refusal("a.ldtk", &single([32, 16], &[int_grid(16, 2, &[0, 9])])).contains("value 9 at [0, 1]"));
}

proptest! {
    #![proptest_config(crate::testing::seeded(100))]

    #[test]
    fn layers_stack_cell_by_cell(
        layers in prop::collection::vec(prop::collection::vec(0..5_u32, 12), 1..4),
        (cell, size, pivot) in (0..12_usize, 1..17_usize, prop::array::uniform2(0..3_u8)),
    ) {
        // An entity no larger than a cell, centred on one, whatever its pivot.
        let size = size.next_multiple_of(2);
        let px = [0, 1].map(|axis| [cell % 4, cell / 4][axis] * 16 + 8 - size / 2 + size / 2 * usize::from(pivot[axis]));
        let ogre = entity("ogre", px, [size; 2], pivot.map(|halves| f32::from(halves) / 2.0), &Value::Null);
        let written: Vec<Value> = layers.iter().map(|values| int_grid(16, 4, values)).chain([entities(&[ogre])]).collect();
        let expected = (0..12).map(|at| match layers.iter().map(|values| values[at]).find(|value| matches!(value, 1 | 2)) {
            _ if at == cell => 'o',
            Some(1) => '#',
            Some(_) => '2',
            None => '.',
        });
        prop_assert_eq!(rows("a.ldtk", &single([64, 48], &written)).concat(), expected.collect::<String>());
    }
}
