//! JSON Schemas of level and project files, for TOML editors.
//!
//! They avoid `anyOf`: where no choice fits, an editor can only say that the whole table is wrong.

use std::borrow::Cow;

use schemars::generate::SchemaSettings;
use schemars::transform::{RecursiveTransform, Transform};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Map, Value, json};

use super::battle::spec::{BattleSpec, TacticSpec};
use super::common::spec::{EffectSpec, FormulaSpec, HeroSpec, LintsSpec, StatsSpec, ThingSpec};
use super::dungeon::spec::DungeonSpec;
use super::energy::spec::EnergySpec;
use super::grid::spec::{Factor, GridSpec, Quantity, QuantityOrFormula, Requirements};
use super::project::spec::ProjectSpec;
use super::toml::forms::{Anything, Matrix, Number, OneOrMany, Pair, Shorthand, Whole, Word};
use crate::result::kind::Kind;
use crate::support::limits;
use crate::support::lint::Lint;

/// The keys that grids and dungeons both have, each kind with its own values, and a description that fits both.
const KEYS_OF_TWO_KINDS: [(&str, &str); 3] = [
    ("maximize", "In a grid, the resource that counts. In a dungeon, \"health\" computes the most that can be left."),
    ("target", "How much of what the level maximizes the player must make or have left."),
    ("known_play", "A schedule or a route as `calibra replay` takes it, or the name of a file that holds one."),
];

/// One level, or many as `[[level]]` tables.
pub fn levels() -> Schema {
    let level = level();
    let mut file = level.clone();
    let own = file["allOf"].take();
    file["properties"]["level"] =
        json!({ "description": "The levels of a file of many, in order.", "type": "array", "items": level });
    let shared = json!({ "properties": { "level": {}, "meta": {} }, "additionalProperties": false });
    file["allOf"] = json!([{ "if": { "required": ["level"] }, "then": { "if": known_keys(&file), "then": shared }, "else": { "allOf": own } }]);
    document(file, "calibra level file")
}

pub fn project() -> Schema {
    document(schema_of::<ProjectSpec>(), "calibra project file")
}

/// The keys of all kinds together, which is what editors complete from; and then each kind's own rules.
fn level() -> Value {
    let kinds = Kind::ALL.map(schema_of_kind);
    let mut level = json!({ "type": "object", "properties": kinds.iter().flat_map(keys).collect::<Value>(), "additionalProperties": false });
    level["properties"]["kind"] =
        json!({ "description": "Which kind of level this is.", "enum": Kind::ALL.map(Kind::as_str) });
    for (key, description) in KEYS_OF_TWO_KINDS {
        level["properties"][key] = json!({ "description": description });
    }
    // In a battle a thing without `hp` may change any stats of the project's, so each other kind has that rule itself.
    if let Some(thing) = level["properties"]["things"]["additionalProperties"].as_object_mut() {
        thing.retain(|keyword, _| keyword != "if" && keyword != "then");
    }
    let rules: Vec<Value> = kinds.iter().map(rules_of).chain([json!({ "required": ["kind"] })]).collect();
    level["allOf"] = json!([{ "if": known_keys(&level), "then": { "allOf": rules } }]);
    level
}

fn schema_of_kind(kind: Kind) -> Value {
    match kind {
        Kind::Energy => schema_of::<EnergySpec>(),
        Kind::Grid => schema_of::<GridSpec>(),
        Kind::Dungeon => schema_of::<DungeonSpec>(),
        Kind::Battle => schema_of::<BattleSpec>(),
    }
}

fn keys(table: &Value) -> Map<String, Value> {
    table["properties"].as_object().cloned().unwrap_or_default()
}

/// A level of this `kind` may have only that kind's keys, and must have those that it requires.
fn rules_of(kind: &Value) -> Value {
    let mut own: Value = keys(kind).into_iter().map(|(key, _)| (key, json!({}))).collect();
    for (key, _) in KEYS_OF_TWO_KINDS {
        if let Some(schema) = kind["properties"].get(key) {
            own[key] = schema.clone();
        }
    }
    if kind["properties"]["kind"]["const"] != Kind::Battle.as_str() {
        let thing = &kind["properties"]["things"]["additionalProperties"];
        own["things"] = json!({ "additionalProperties": { "if": thing["if"], "then": thing["then"] } });
    }
    let is_kind =
        json!({ "properties": { "kind": { "const": kind["properties"]["kind"]["const"] } }, "required": ["kind"] });
    let then = json!({ "properties": own, "additionalProperties": false, "allOf": kind["allOf"] });
    json!({ "if": is_kind, "then": then })
}

/// The condition that all keys are among those of this `table`.
fn known_keys(table: &Value) -> Value {
    json!({ "propertyNames": { "enum": table["properties"].as_object().into_iter().flat_map(Map::keys).collect::<Vec<_>>() } })
}

/// Draft 7 is the latest that the common TOML editors read.
fn document(mut schema: Value, title: &str) -> Schema {
    schema["$schema"] = json!(SchemaSettings::draft07().meta_schema);
    schema["title"] = title.into();
    let mut schema = schema.try_into().expect("it is an object");
    RecursiveTransform(mark_unknown_keys).transform(&mut schema);
    schema
}

/// With `false` an editor marks every key of the table. With a schema that nothing fits, it marks the unknown key.
fn mark_unknown_keys(schema: &mut Schema) {
    if let Some(others) = schema.get_mut("additionalProperties").filter(|others| **others == false) {
        *others = json!({ "not": { "title": "this unknown key" } });
    }
}

fn schema_of<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    settings.with_transform(RecursiveTransform(plain)).into_generator().into_root_schema_for::<T>().to_value()
}

fn plain(schema: &mut Schema) {
    // TOML has no null, and editors would offer it for every optional key.
    for key in ["type", "anyOf"] {
        if let Some(Value::Array(choices)) = schema.get_mut(key) {
            choices.retain(|choice| choice != "null" && choice["type"] != "null");
        }
    }
    // A misspelt key is one mistake, so the key that was meant is not also missing.
    if schema.get("additionalProperties").is_some()
        && let Some(required) = schema.remove("required")
    {
        schema.insert(
            "allOf".to_owned(),
            json!([{ "if": known_keys(schema.as_value()), "then": { "required": required } }]),
        );
    }
}

/// `schema`, which also allows values of these `types`. Its other keywords apply to its own type only.
fn widened(mut schema: Schema, types: impl IntoIterator<Item = Value>) -> Schema {
    let all: Vec<Value> = schema.remove("type").into_iter().chain(types).collect();
    schema.insert("type".to_owned(), all.into());
    schema
}

/// What a fighter does in a battle. Elsewhere each of these may be a stat, so any value is allowed.
fn battle_keys(generator: &mut SchemaGenerator) -> Value {
    let tactic = widened(generator.subschema_for::<TacticSpec>(), ["string".into(), "number".into()]);
    json!({
        "actions": { "description": "In a battle, what it can do: a list of actions, or for an enemy a weight for each; [\"attack\"] by default." },
        "tactics": { "description": "In a battle, rules for what it does. The first that applies is followed.", "items": tactic },
        "learns": { "description": "In a battle, the rank from which it has an action, such as { mend = 3 }." },
        "basic_attack": { "description": "In a battle, the action that it counters with, and uses when it must attack; \"attack\" by default." },
    })
}

macro_rules! form {
    ([$($generics:tt)*] $type:ty, |$generator:pat_param| $schema:expr) => {
        impl<$($generics)*> JsonSchema for $type {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> Cow<'static, str> {
                std::any::type_name::<Self>().into()
            }

            fn json_schema($generator: &mut SchemaGenerator) -> Schema {
                $schema
            }
        }
    };
}

form!([] Anything, |_| json_schema!({}));
form!([const MIN: i64, const MAX: i64] Whole<MIN, MAX>, |_| json_schema!({ "type": "integer", "minimum": MIN, "maximum": MAX }));
form!([] Number, |_| json_schema!({ "type": "number", "minimum": 0 }));
form!([const MAX: i64] Quantity<MAX>, |_| json_schema!({ "type": "number", "minimum": 0, "maximum": MAX }));
form!([] QuantityOrFormula, |of| widened(of.subschema_for::<Quantity>(), ["string".into()]));
form!([] Factor, |_| json_schema!({ "type": "number", "minimum": 1, "maximum": limits::AMOUNT }));
form!([] Requirements, |of| {
    let units = of.subschema_for::<Whole<0, { limits::AMOUNT }>>();
    json_schema!({ "type": ["string", "array", "object"], "items": { "type": "string" }, "additionalProperties": units })
});
form!([] Word, |_| json_schema!({ "type": ["integer", "string"] }));
form!([T: JsonSchema] Shorthand<T>, |of| widened(of.subschema_for::<T>(), ["integer".into(), "string".into()]));
form!([T: JsonSchema] OneOrMany<T>, |of| {
    let mut schema = widened(of.subschema_for::<T>(), ["array".into()]);
    schema.insert("items".to_owned(), of.subschema_for::<T>().into());
    schema
});
form!([T: JsonSchema] Pair<T>, |of| json_schema!({ "type": "array", "items": of.subschema_for::<T>(), "minItems": 2, "maxItems": 2 }));
form!([] Matrix, |of| widened(of.subschema_for::<Vec<Vec<Word>>>(), ["string".into()]));
form!([] FormulaSpec, |_| json_schema!({ "type": ["string", "number", "boolean"] }));
form!([] StatsSpec, |_| json_schema!({ "type": "object", "additionalProperties": { "type": ["string", "number", "boolean", "array"] } }));
form!([] HeroSpec, |of| {
    let mut hero = of.subschema_for::<StatsSpec>();
    hero.insert("properties".to_owned(), battle_keys(of));
    hero
});
form!([] ThingSpec, |of| {
    let mut thing = of.subschema_for::<EffectSpec>();
    thing.remove("additionalProperties");
    let hp = json!({ "description": "Under [combat], it fights until these hit points are gone: a number, or dice." });
    if let Some(keys) = thing.get_mut("properties") {
        keys["hp"] = hp;
        for (key, schema) in battle_keys(of).as_object().into_iter().flatten() {
            keys[key] = schema.clone();
        }
    }
    thing.insert("if".to_owned(), json!({ "propertyNames": { "not": { "enum": ["hp", "like"] } } }));
    thing.insert("then".to_owned(), json!({ "properties": { "damage": {}, "heal": {}, "drops": {} }, "additionalProperties": false }));
    thing
});
form!([] LintsSpec, |_| {
    let lint = |lint: &Lint| (lint.as_str(), json!({ "description": lint.description(), "enum": ["allow", "warn", "deny"] }));
    json_schema!({ "type": "object", "properties": Lint::ALL.iter().map(lint).collect::<Value>(), "additionalProperties": false })
});
