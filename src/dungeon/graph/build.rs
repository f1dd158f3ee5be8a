//! Building the graph of a map.

use std::collections::{HashMap, HashSet};

use super::regions::{Adjacency, Regions};
use super::{MOST_NODES, MapEvent, MapEvents, MapGraph, MapNode, MapOffer, MapThing, NodeId, START};
use crate::dungeon::Cell;
use crate::dungeon::effort::{Effort, GaveUp};
use crate::dungeon::map::Actor;
use crate::support::budget::Budget;

/// How much of the map a graph keeps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// Every thing, for the questions in which a player may do anything legal.
    Everything,
    /// Only shops and the things that have an event. The others are floor.
    Events,
    /// Like `Events`, but for a search of a map without stacks, shops or one-way steps. A dropped key is a node of its
    /// own behind its enemy, so that no node is compound. Dead ends without a reward are left out.
    Simplified,
}

impl<'a> MapGraph<'a> {
    /// The graph of about `most_nodes` nodes nearest the start.
    pub fn new(
        events: &'a MapEvents<'a>,
        detail: Detail,
        most_nodes: usize,
        effort: &mut Effort,
    ) -> Result<Self, GaveUp> {
        let regions = find_regions(events, detail, most_nodes, effort)?;
        let mut builder = GraphBuilder::new(events, detail, regions);
        if detail == Detail::Simplified {
            builder.detach_dropped_keys();
        }
        builder.add_offers();
        builder.sum_up_nodes();
        if detail == Detail::Simplified {
            builder.remove_dead_ends();
        }
        Ok(builder.finish())
    }

    /// The graph of the whole map, for work that is no search.
    pub fn whole(events: &'a MapEvents<'a>, detail: Detail, budget: &Budget<'_>) -> Result<Self, GaveUp> {
        let graph = Self::new(events, detail, MOST_NODES, &mut Effort::at_most(u64::MAX, budget))?;
        if graph.is_whole { Ok(graph) } else { Err(GaveUp::TooLarge) }
    }
}

impl Detail {
    #[inline]
    fn keeps(self, events: &MapEvents, content: Cell) -> bool {
        self == Self::Everything || events.of(content) != MapEvent::Nothing || events.dungeon.map.is_shop(content)
    }
}

/// Neighbouring cells are one region if the same things act in them.
fn find_regions(events: &MapEvents, detail: Detail, most_nodes: usize, effort: &mut Effort) -> Result<Regions, GaveUp> {
    let map = &events.dungeon.map;
    if map.stacked.is_empty() {
        let only_actor = |cell| if detail.keeps(events, map.cell(cell)) { map.actor(cell) } else { None };
        return Regions::new(events.dungeon, only_actor, most_nodes, effort);
    }
    let all_actors = |cell| {
        let mut kept = map.actors(cell).filter(|&(content, _)| detail.keeps(events, content)).map(|(_, actor)| actor);
        // The first stands apart, so that only a stack allocates.
        let first = kept.next();
        let others: Vec<Actor> = kept.collect();
        (first, others)
    };
    Regions::new(events.dungeon, all_actors, most_nodes, effort)
}

/// A shop that counts its own purchases.
#[derive(Clone, Copy)]
struct Shop {
    feature: usize,
    /// The place of its count in the array that counts purchases.
    counter: usize,
    /// The number of the thing that its first offer sells. Those of its other offers follow.
    first_number: u32,
}

struct GraphBuilder<'a> {
    events: &'a MapEvents<'a>,
    nodes: Vec<MapNode>,
    edges: Vec<[u32; 2]>,
    labels: Vec<u32>,
    is_whole: bool,
    things: Vec<MapThing>,
    thing_count: u32,
    /// The numbers of the objects of many cells. Each is part 0 of its object, and the keys that it drops follow.
    objects: HashMap<(Cell, usize), u32>,
    offers: Vec<MapOffer<'a>>,
    /// The length of the array that counts purchases.
    counters: usize,
    /// The numbers of the things that stand in several nodes.
    shared: HashSet<u32>,
}

impl<'a> GraphBuilder<'a> {
    /// Makes a node of each region.
    fn new(events: &'a MapEvents<'a>, detail: Detail, regions: Regions) -> Self {
        let map = &events.dungeon.map;
        let mut builder = Self {
            events,
            nodes: Vec::with_capacity(regions.count()),
            edges: Vec::new(),
            labels: Vec::new(),
            is_whole: regions.rim == regions.count(),
            things: Vec::with_capacity(regions.count()),
            thing_count: 0,
            objects: HashMap::new(),
            offers: Vec::new(),
            counters: 0,
            shared: HashSet::new(),
        };
        for node in 0..regions.count() {
            let cell = regions.first_cell(node);
            let first_thing = builder.things.len();
            for (content, _) in map.actors(cell).filter(|&(content, _)| detail.keeps(events, content)) {
                let number = builder.number_for(content, 0);
                builder.things.push(MapThing {
                    content,
                    event: events.of(content),
                    number,
                    is_shared: false,
                    is_obstacle: map.is_enemy(content) || map.is_door(content),
                });
                for (part, &event) in (1..).zip(events.dropped_by(content)) {
                    let number = builder.number_for(content, part);
                    let key =
                        MapThing { content: MapThing::DROPPED, event, number, is_shared: false, is_obstacle: false };
                    builder.things.push(key);
                }
            }
            builder.add_node(cell, first_thing, node >= regions.rim);
        }
        builder.edges = regions.edges;
        if detail != Detail::Simplified {
            builder.labels = regions.labels;
        }
        builder
    }

    /// The number of a thing that is being put into a node. Only an object of many cells can have one already.
    fn number_for(&mut self, content: Cell, part: usize) -> u32 {
        if self.events.dungeon.map.is_object(content) {
            if let Some(&number) = self.objects.get(&(content, part)) {
                self.shared.insert(number);
                return number;
            }
            self.objects.insert((content, part), self.thing_count);
        }
        self.thing_count += 1;
        self.thing_count - 1
    }

    /// Adds a node with the things from `first_thing` on.
    fn add_node(&mut self, cell: usize, first_thing: usize, is_rim: bool) {
        let is_goal = self.events.dungeon.is_goal(cell);
        self.nodes.push(MapNode {
            cell,
            things: first_thing as u32..self.things.len() as u32,
            event: MapEvent::Nothing,
            is_compound: false,
            has_reward: false,
            has_shared_thing: false,
            is_rim,
            is_goal,
            is_exit: is_rim || is_goal,
            is_junction: false,
            offer: None,
        });
    }

    /// Moves each dropped key to a node behind its enemy. A key that is dropped in an exit is of no use.
    fn detach_dropped_keys(&mut self) {
        for node in 0..self.nodes.len() {
            let MapNode { cell, things, is_exit, .. } = self.nodes[node].clone();
            self.nodes[node].things.end = things.end.min(things.start + 1);
            if is_exit {
                continue;
            }
            for index in things.skip(1) {
                self.things.push(self.things[index as usize]);
                self.edges.push([node as u32, self.nodes.len() as u32]);
                self.add_node(cell, self.things.len() - 1, false);
            }
        }
    }

    /// Adds a node behind each shop for each of its offers. A shop of many cells may stand in several nodes, and then
    /// its offers there share their counts and numbers.
    fn add_offers(&mut self) {
        let map = &self.events.dungeon.map;
        if !map.has_shops() {
            return;
        }
        let mut shops = HashMap::new();
        for node in 0..self.nodes.len() {
            let MapNode { cell, is_exit: false, .. } = self.nodes[node] else { continue };
            let Some(feature) = map.shop_at(cell) else { continue };
            let actor = map.actor_of(cell, Cell::Feature(feature));
            let shop = *shops.entry(actor).or_insert_with(|| self.number_shop(feature));
            for index in 0..map.features[feature].offers().len() {
                self.add_offer(node, shop, index);
            }
        }
    }

    /// Sets aside the counts and the numbers for a new shop.
    fn number_shop(&mut self, feature: usize) -> Shop {
        let offers = self.events.dungeon.map.features[feature].offers().len();
        let shop = Shop { feature, counter: self.counters, first_number: self.thing_count };
        self.counters += 1 + offers;
        self.thing_count += offers as u32;
        shop
    }

    /// Adds the node of a shop's offer with this `index`, behind the node in which the shop stands.
    fn add_offer(&mut self, shop_node: NodeId, shop: Shop, index: usize) {
        let events = self.events;
        let map = &events.dungeon.map;
        let content = map.ware(shop.feature, index);
        let number = shop.first_number + index as u32;
        self.things.push(MapThing { content, event: events.of(content), number, is_shared: false, is_obstacle: true });

        let node = self.nodes.len();
        self.add_node(self.nodes[shop_node].cell, self.things.len() - 1, false);
        self.nodes[node].offer = Some(self.offers.len() as u32);
        self.nodes[node].has_reward = true;
        self.edges.push([shop_node as u32, node as u32]);
        if map.has_one_way_steps() {
            self.edges.push([node as u32, shop_node as u32]);
        }

        let cost = &map.features[shop.feature].offers()[index].cost;
        let colours = cost.iter().map(|(colour, _)| events.colour(colour)).collect();
        let prices = &events.dungeon.prices[&shop.feature][index];
        self.offers.push(MapOffer { index, shop: shop.counter, colours, prices });
    }

    /// Fills in what each node says about its things.
    fn sum_up_nodes(&mut self) {
        for node in &mut self.nodes {
            let things = &mut self.things[node.things.start as usize..node.things.end as usize];
            for thing in things.iter_mut() {
                thing.is_shared = self.shared.contains(&thing.number);
                node.has_shared_thing |= thing.is_shared;
                node.has_reward |= thing.event.is_reward();
            }
            match things {
                [] => {}
                [only] => node.event = only.event,
                _ => node.is_compound = true,
            }
        }
    }

    /// Peels off the nodes that give nothing and lead nowhere: an enemy in the middle of a room, or an empty room and
    /// then its door. Leaving such a node out of a winning order costs no health, key or way.
    fn remove_dead_ends(&mut self) {
        let is_kept = self.nodes_worth_keeping();
        let mut new_numbers = Vec::with_capacity(is_kept.len());
        let mut kept = 0;
        for (node, &is_kept) in is_kept.iter().enumerate() {
            new_numbers.push(kept as u32);
            if is_kept {
                self.nodes.swap(kept, node);
                kept += 1;
            }
        }
        self.nodes.truncate(kept);
        self.edges.retain(|edge| edge.iter().all(|&end| is_kept[end as usize]));
        for end in self.edges.as_flattened_mut() {
            *end = new_numbers[*end as usize];
        }
    }

    fn nodes_worth_keeping(&self) -> Vec<bool> {
        let is_useless = |id: NodeId| {
            let node = &self.nodes[id];
            id != START && !node.is_exit && !node.has_reward && !node.has_shared_thing
        };
        let count = self.nodes.len();
        let adjacency = Adjacency::new(count, &self.edges);
        let mut degrees: Vec<usize> = (0..count).map(|node| adjacency.around(node).count()).collect();
        let mut dead_ends: Vec<NodeId> = (0..count).filter(|&node| degrees[node] == 1 && is_useless(node)).collect();
        let mut is_kept = vec![true; count];
        while let Some(dead_end) = dead_ends.pop() {
            is_kept[dead_end] = false;
            for next in adjacency.around(dead_end) {
                degrees[next] -= 1;
                if degrees[next] == 1 && is_useless(next) {
                    dead_ends.push(next);
                }
            }
        }
        is_kept
    }

    /// Marks both ends of each edge that has none back. Nothing leads back from an exit, so those do not count.
    fn mark_junctions(&mut self) {
        let edges: HashSet<[u32; 2]> = self.edges.iter().copied().collect();
        for &[from, to] in &self.edges {
            if !self.nodes[to as usize].is_exit && !edges.contains(&[to, from]) {
                self.nodes[from as usize].is_junction = true;
                self.nodes[to as usize].is_junction = true;
            }
        }
    }

    /// For each colour, the keys that all its doors take. A colour that buys something can never be spared.
    fn keys_wanted(&self) -> Vec<u32> {
        let mut wanted = vec![0; self.events.start_keys.len()];
        for &colour in self.offers.iter().flat_map(|offer| &offer.colours) {
            wanted[colour] = u32::MAX;
        }
        for index in self.nodes.iter().flat_map(|node| node.things.clone()) {
            if let MapEvent::Door(colour, count) = self.things[index as usize].event {
                wanted[colour] = wanted[colour].saturating_add(count);
            }
        }
        wanted
    }

    fn finish(mut self) -> MapGraph<'a> {
        let count = self.nodes.len();
        let keys_wanted = self.keys_wanted();
        let (adjacency, incoming) = if self.events.dungeon.map.has_one_way_steps() {
            self.mark_junctions();
            let backwards = self.edges.iter().map(|&[from, to]| [to, from]);
            (Adjacency::directed(count, &self.edges.iter().copied()), Some(Adjacency::directed(count, &backwards)))
        } else {
            (Adjacency::new(count, &self.edges), None)
        };
        MapGraph {
            events: self.events,
            goals: (0..count).filter(|&node| self.nodes[node].is_goal).collect(),
            adjacency,
            incoming,
            offers: self.offers,
            counters: self.counters,
            nodes: self.nodes,
            is_whole: self.is_whole,
            has_shared_things: !self.shared.is_empty(),
            things: self.things,
            thing_count: self.thing_count as usize,
            keys_wanted,
            labels: self.labels,
        }
    }
}
