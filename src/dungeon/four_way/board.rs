//! A graph, laid out so that a whole game can be played on it in a few microseconds.
//!
//! A node is *free* if it is always safe to enter, and free nodes that touch are one *room*, which is taken as soon as
//! it is reached. Every other node is a *choice*, and so is each time that an offer can be bought.

use std::ops::Range;

use fixedbitset::FixedBitSet;

use crate::dungeon::Dungeon;
use crate::dungeon::graph::{Colour, MapEvent, MapGraph, MapOffer, MapThing, NodeId, START, safe};

/// The most times that one offer is bought.
const MOST_COPIES: u32 = 250;

/// A choice or a room. Choices come first, and the start is the first of them.
pub type PlaceId = usize;

pub struct Board<'a> {
    pub dungeon: &'a Dungeon,
    pub places: Vec<Place>,
    /// How many of the places are choices.
    pub choices: usize,
    pub start_keys: Vec<u32>,
    pub no_purchases: Vec<u32>,
    pub no_shared_things: FixedBitSet,
    pub offers: Vec<MapOffer<'a>>,
    things: Vec<MapThing>,
    links: Vec<Link>,
    free_nodes: FixedBitSet,
}

#[derive(Clone)]
pub struct Place {
    /// Its node; of a room, the first.
    node: NodeId,
    pub gate: Gate,
    pub is_exit: bool,
    /// The choice before it on a way from the start with the fewest places.
    pub parent: PlaceId,
    /// The fewest places from here to an exit.
    pub distance: u32,
    things: Range<u32>,
    links: Range<u32>,
}

/// What may keep the hero out of a place, other than health.
#[derive(Clone, Copy)]
pub enum Gate {
    Open,
    Door(Colour, u32),
    Foe(usize),
    /// The price of the offer with this number.
    Price(usize),
    /// Things that must be gone through one by one.
    Several,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Link {
    pub to: u32,
    pub is_two_way: bool,
}

impl<'a> Board<'a> {
    pub fn new(graph: &MapGraph<'a>) -> Self {
        let mut free_nodes = graph.empty_set();
        free_nodes.extend((0..graph.nodes.len()).filter(|&node| is_free(graph, node)));
        let mut board = Self {
            dungeon: graph.events.dungeon,
            places: Vec::new(),
            choices: 0,
            start_keys: graph.events.start_keys.clone(),
            no_purchases: graph.no_purchases(),
            no_shared_things: graph.empty_set_of_shared_things(),
            offers: Vec::new(),
            things: Vec::new(),
            links: Vec::new(),
            free_nodes,
        };
        let mut place_of = vec![usize::MAX; graph.nodes.len()];
        let mut links = board.add_choices(graph, &mut place_of);
        board.add_rooms(graph, &mut place_of);
        links.resize(board.places.len(), Vec::new());
        board.add_links(graph, &place_of, links);
        board.find_parents();
        board.find_distances();
        board
    }

    /// Adds the choices. Each further purchase of an offer lies behind the one before, and this gives those links.
    fn add_choices(&mut self, graph: &MapGraph<'a>, place_of: &mut [PlaceId]) -> Vec<Vec<Link>> {
        let mut links = Vec::new();
        for node in self.free_nodes.zeroes().collect::<Vec<_>>() {
            let first = self.places.len();
            place_of[node] = first;
            self.add_place(graph, &[node]);
            links.push(Vec::new());
            let Some(offer) = graph.offer(node) else { continue };
            self.places[first].gate = Gate::Price(self.offers.len());
            self.offers.push(offer.clone());
            for copy in first + 1..first + offer.prices.most.min(MOST_COPIES) as usize {
                self.places.push(self.places[first].clone());
                links[copy - 1].push(Link { to: copy as u32, is_two_way: true });
                links.push(vec![Link { to: copy as u32 - 1, is_two_way: true }]);
            }
        }
        self.choices = self.places.len();
        links
    }

    fn add_rooms(&mut self, graph: &MapGraph, place_of: &mut [PlaceId]) {
        let mut seen = graph.empty_set();
        for node in 0..graph.nodes.len() {
            if self.free_nodes[node] && !seen.put(node) {
                let mut members = vec![node];
                self.spread_over_free_nodes(graph, &mut members, &mut seen);
                for &member in &members {
                    place_of[member] = self.places.len();
                }
                self.add_place(graph, &members);
            }
        }
    }

    /// Gives each place the `links` that it has so far, and one for each edge that leads out of it.
    fn add_links(&mut self, graph: &MapGraph, place_of: &[PlaceId], mut links: Vec<Vec<Link>>) {
        for node in 0..graph.nodes.len() {
            for next in graph.around(node).filter(|&next| place_of[next] != place_of[node]) {
                let link = Link { to: place_of[next] as u32, is_two_way: !graph.is_one_way(node, next) };
                links[place_of[node]].push(link);
            }
        }
        for (place, mut links) in self.places.iter_mut().zip(links) {
            links.sort_unstable();
            links.dedup();
            place.links.start = self.links.len() as u32;
            self.links.extend(links);
            place.links.end = self.links.len() as u32;
        }
    }

    /// Adds to `nodes` the free ones that its last leads to, and that are not `seen`.
    fn spread_over_free_nodes(&self, graph: &MapGraph, nodes: &mut Vec<NodeId>, seen: &mut FixedBitSet) {
        let mut next = nodes.len() - 1;
        while let Some(&node) = nodes.get(next) {
            nodes.extend(graph.around(node).filter(|&other| self.free_nodes[other] && !seen.put(other)));
            next += 1;
        }
    }

    fn add_place(&mut self, graph: &MapGraph, nodes: &[NodeId]) {
        let first = self.things.len();
        let things = nodes.iter().flat_map(|&node| graph.things(node));
        self.things.extend(things.filter(|thing| thing.event != MapEvent::Nothing));
        self.places.push(Place {
            node: nodes[0],
            gate: gate_of(&self.things[first..]),
            is_exit: graph.nodes[nodes[0]].is_exit,
            parent: START,
            distance: u32::MAX,
            things: first as u32..self.things.len() as u32,
            links: 0..0,
        });
    }

    fn find_parents(&mut self) {
        let mut seen = FixedBitSet::with_capacity(self.places.len());
        seen.insert(START);
        let mut queue = vec![START];
        let mut next = 0;
        while let Some(&place) = queue.get(next) {
            let parent = if place < self.choices { place } else { self.places[place].parent };
            let first_new = queue.len();
            if !self.places[place].is_exit {
                queue.extend(self.links(place).iter().map(|link| link.to as usize).filter(|&to| !seen.put(to)));
            }
            for &found in &queue[first_new..] {
                self.places[found].parent = parent;
            }
            next += 1;
        }
    }

    fn find_distances(&mut self) {
        let mut before = vec![Vec::new(); self.places.len()];
        for place in 0..self.places.len() {
            for link in self.links(place) {
                before[link.to as usize].push(place);
            }
        }
        let mut queue: Vec<PlaceId> = (0..self.choices).filter(|&place| self.places[place].is_exit).collect();
        for &exit in &queue {
            self.places[exit].distance = 0;
        }
        let mut next = 0;
        while let Some(&place) = queue.get(next) {
            for &from in &before[place] {
                if self.places[from].distance == u32::MAX {
                    self.places[from].distance = self.places[place].distance + 1;
                    queue.push(from);
                }
            }
            next += 1;
        }
    }

    #[inline]
    pub fn things(&self, place: PlaceId) -> &[MapThing] {
        let Range { start, end } = self.places[place].things;
        &self.things[start as usize..end as usize]
    }

    #[inline]
    pub fn links(&self, place: PlaceId) -> &[Link] {
        let Range { start, end } = self.places[place].links;
        &self.links[start as usize..end as usize]
    }

    /// The nodes that a hero enters who makes these choices.
    pub fn order_of_nodes(&self, graph: &MapGraph, choices: &[u32]) -> Vec<NodeId> {
        let mut order = Vec::new();
        let mut seen = graph.empty_set();
        for &choice in choices {
            let place = &self.places[choice as usize];
            order.push(place.node);
            if !place.is_exit {
                self.spread_over_free_nodes(graph, &mut order, &mut seen);
            }
        }
        order
    }
}

fn is_free(graph: &MapGraph, id: NodeId) -> bool {
    let node = &graph.nodes[id];
    let is_special = id == START || node.is_exit || node.has_shared_thing || graph.offer(id).is_some();
    !is_special
        && graph.things(id).iter().all(|thing| safe::in_any_position(graph.events, thing.event))
        && !graph.leading_to(id).any(|from| graph.is_one_way(from, id))
}

fn gate_of(things: &[MapThing]) -> Gate {
    let may_bar = |thing: &MapThing| matches!(thing.event, MapEvent::Door(..) | MapEvent::Foe(_));
    match things {
        [] => Gate::Open,
        [first, rest @ ..] if rest.iter().any(may_bar) || (first.is_shared && may_bar(first)) => Gate::Several,
        [first, ..] => match first.event {
            MapEvent::Door(colour, count) => Gate::Door(colour, count),
            MapEvent::Foe(enemy) => Gate::Foe(enemy),
            _ => Gate::Open,
        },
    }
}
