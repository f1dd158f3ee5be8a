//! JSON Schemas of level and project files, for TOML editors.

use std::borrow::Cow;

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::Value;

use super::dungeon::spec::DungeonSpec;
use super::energy::spec::EnergySpec;
use super::grid::spec::GridSpec;
use super::project::spec::ProjectSpec;
use super::toml::forms::{Anything, Matrix, Number, OneOrMany, Pair, Shorthand, Whole, Word};

/// A calibra level file: one level, or many as `[[level]]` tables.
#[derive(JsonSchema)]
#[schemars(untagged, title = "calibra level file")]
#[expect(dead_code, reason = "only its shape is wanted")]
enum LevelFileSpec {
    One(Box<LevelSpec>),
    Many(ManyLevels),
}

/// One level.
#[derive(JsonSchema)]
#[schemars(untagged)]
#[expect(dead_code, reason = "only its shape is wanted")]
enum LevelSpec {
    Energy(EnergySpec),
    Grid(GridSpec),
    Dungeon(DungeonSpec),
}

/// A file of many levels.
#[derive(JsonSchema)]
#[schemars(deny_unknown_fields)]
#[expect(dead_code, reason = "only its shape is wanted")]
struct ManyLevels {
    /// The levels, in order.
    level: Vec<LevelSpec>,
    /// The studio's own data, which calibra ignores.
    meta: Option<Anything>,
}

pub fn levels() -> Schema {
    generator().into_root_schema_for::<LevelFileSpec>()
}

pub fn project() -> Schema {
    let mut schema = generator().into_root_schema_for::<ProjectSpec>();
    schema.insert("title".to_owned(), "calibra project file".into());
    schema
}

/// Draft 7 is the latest that the common TOML editors read.
fn generator() -> SchemaGenerator {
    SchemaSettings::draft07().with_transform(RecursiveTransform(drop_null)).into_generator()
}

/// TOML has no null, and editors would offer it for every optional key.
fn drop_null(schema: &mut Schema) {
    for key in ["type", "anyOf"] {
        if let Some(Value::Array(choices)) = schema.get_mut(key) {
            choices.retain(|choice| choice != "null" && choice["type"] != "null");
        }
    }
}

macro_rules! form {
    ([$($generics:tt)*] $type:ty, |$generator:pat_param| $schema:tt) => {
        impl<$($generics)*> JsonSchema for $type {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> Cow<'static, str> {
                std::any::type_name::<Self>().into()
            }

            fn json_schema($generator: &mut SchemaGenerator) -> Schema {
                json_schema!($schema)
            }
        }
    };
}

form!([] Anything, |_| {});
form!([const MIN: i64, const MAX: i64] Whole<MIN, MAX>, |_| { "type": "integer", "minimum": MIN, "maximum": MAX });
form!([] Number, |_| { "type": "number", "minimum": 0 });
form!([] Word, |_| { "type": ["integer", "string"] });
form!([T: JsonSchema] Shorthand<T>, |of| { "anyOf": [of.subschema_for::<Word>(), of.subschema_for::<T>()] });
form!([T: JsonSchema] OneOrMany<T>, |of| { "anyOf": [of.subschema_for::<T>(), of.subschema_for::<Vec<T>>()] });
form!([T: JsonSchema] Pair<T>, |of| { "type": "array", "items": of.subschema_for::<T>(), "minItems": 2, "maxItems": 2 });
form!([] Matrix, |of| { "anyOf": [{ "type": "string" }, of.subschema_for::<Vec<Vec<Word>>>()] });
