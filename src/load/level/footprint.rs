//! How much memory a level will take, judged before it is loaded.

use super::definition::{LevelDefinition, Variation};
use crate::limits;
use crate::load::common::named_path;
use crate::load::text::disk;
use crate::load::toml::{Node, Site, Value};

impl LevelDefinition {
    /// Roughly the bytes that loading and solving `variation` take.
    pub fn footprint(&self, variation: &Variation<'_>) -> usize {
        let (site, mode) = (self.site(), self.own_mode(variation.mode));
        let map_file = self.own_value(variation.mode, &["map_file"]).or(site.node.get("map_file"));
        let floors = site.node.get("floors").map_or(&[][..], Node::items);
        let files = floors.iter().map(|floor| floor.get("map_file").unwrap_or(floor)).chain(map_file);
        let paths = files.filter_map(|node| Some(named_path(Site { node, ..site }, node.text()?)));
        let files = paths.filter_map(|path| self.project.disk.enter(|| disk::locate(&path)).ok()?.metadata().ok());
        let times = variation.settings.iter().filter(|setting| setting.key.steps().ends_with(&["times"]));
        let items = times.map(|setting| times_in(setting.value)).chain([items_in(site.node), mode.map_or(0, items_in)]);
        items
            .fold(0, usize::saturating_add)
            .saturating_mul(40)
            .saturating_add(files.map(|file| file.len() as usize * 4).sum())
    }
}

/// The values in a tree, with each encounter counted `times` over.
fn items_in(node: &Node) -> usize {
    let repeats = node.get("times").map_or(1, times_in);
    let inside = node.entries().iter().filter(|(key, _)| key != "modes").map(|(_, node)| node).chain(node.items());
    let numbers = if let Value::Numbers(numbers) = &node.value { numbers.len() } else { 0 };
    inside.map(items_in).fold(repeats + numbers, usize::saturating_add)
}

fn times_in(node: &Node) -> usize {
    match node.value {
        Value::Integer(times) => times.clamp(1, limits::ENCOUNTERS as i64) as usize,
        _ => 1,
    }
}
