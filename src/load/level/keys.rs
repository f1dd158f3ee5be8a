//! The keys of a level that modes and sweeps can set.

use crate::level::Kind;
use crate::load::common::spec::RangesSpec;
use crate::load::dungeon::spec::DungeonSpec;
use crate::load::energy::spec::EnergySpec;
use crate::load::grid::spec::{ComponentSpec, GridSpec, ResourceSpec};
use crate::load::project::Project;
use crate::load::toml::{Key, Node, field_names};

/// The keys that choose and vary a level, and so cannot be varied.
const FIXED_KEYS: [&str; 5] = ["kind", "name", "modes", "lints", "meta"];

/// Whether a sweep of `key` means anything for this level.
pub fn accepts(level: &Node, kind: Kind, project: &Project, key: &Key) -> bool {
    let steps = key.steps();
    let is_times = matches!(steps[..], ["encounters", index, "times"]
            if ["thing", "damage", "heal", "fight", "one_of"].iter().any(|key| level.has(&["encounters", index, key])));
    let is_shared = matches!(steps[..], ["things", name, side] if kind != Kind::Grid
        && project.things.get(name).is_some_and(|thing| thing.effect.as_ref().map_or(true, |effect| effect.key() == side)));
    !FIXED_KEYS.contains(&steps[0])
        && (level.has(&steps) || is_times || is_shared || own(level, kind, project).contains(key))
}

/// The keys that can be swept, written or not, but for single encounters and cells.
pub fn all(level: &Node, kind: Kind, project: &Project) -> Vec<Key> {
    let things = project.things.iter().filter(|_| kind != Kind::Grid);
    let things = things.filter_map(|(name, thing)| Some(Key::new(["things", name, thing.effect.as_ref().ok()?.key()])));
    own(level, kind, project).into_iter().chain(things).collect()
}

/// The same, less the project's things, which may be thousands.
fn own(level: &Node, kind: Kind, project: &Project) -> Vec<Key> {
    let table = |key| level.entries_of(key);
    let mut keys: Vec<Key> = variable_keys(kind).map(|key| Key::new([key])).collect();
    keys.extend(field_names::<RangesSpec>().iter().map(|&field| Key::new(["expect", field])));
    let mut add_symbols = |group: &str, symbols: &[(String, Node)]| {
        for (name, node) in symbols {
            keys.push(Key::new([group, name]));
            keys.extend(node.entries().iter().map(|(side, _)| Key::new([group, name, side])));
        }
    };
    if kind == Kind::Dungeon {
        add_symbols("legend", table("legend"));
        add_symbols("legend", project.legend_entries());
        add_symbols("start_keys", table("start_keys"));
    }
    if kind != Kind::Grid {
        add_symbols("things", table("things"));
        return keys;
    }
    let components = level.get("component").map_or(&[][..], Node::items);
    let flows = ["cost", "consumes", "produces", "grants", "raises_cap"];
    let amounts = components.iter().flat_map(|component| flows.map(|flow| component.get(flow))).flatten();
    let mut resources: Vec<&str> =
        amounts.flat_map(Node::entries).chain(table("resources")).map(|(name, _)| name.as_str()).collect();
    resources.sort_unstable();
    resources.dedup();
    for &resource in &resources {
        keys.extend(field_names::<ResourceSpec>().iter().map(|&field| Key::new(["resources", resource, field])));
    }
    for name in components.iter().filter_map(Node::item_name) {
        keys.extend(field_names::<ComponentSpec>().iter().map(|&field| Key::new(["component", name, field])));
        for flow in flows {
            keys.extend(resources.iter().map(|&resource| Key::new(["component", name, flow, resource])));
        }
    }
    keys
}

pub fn variable_keys(kind: Kind) -> impl Iterator<Item = &'static str> {
    let fields = match kind {
        Kind::Energy => field_names::<EnergySpec>(),
        Kind::Grid => field_names::<GridSpec>(),
        Kind::Dungeon => field_names::<DungeonSpec>(),
    };
    fields.iter().copied().filter(|key| !FIXED_KEYS.contains(key))
}
