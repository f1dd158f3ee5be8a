//! The value of every cell that can be reached, by Tarjan's depth-first search for strongly connected components.
//!
//! A cell's outcomes are gone through once. Those whose values are known are summed there and then. Only the others are
//! kept, as links, and only until the cell's component is solved.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::branches::Change;
use super::cells::{Cells, Layout};
use super::component::{Best, Component, Exits, Value};
use super::effort::{Effort, Halt};
use super::graph::{CUT_OFF, Edge, Graph, LOST, Numbering, SituationId, WON, bytes_of};
use super::policy::{NO_CHOICE, Policy};
use crate::battle::rulebook::{Table, Tables};
use crate::support::limits;

/// Stands for the value of a cell that has not been visited. An open cell has -2 less its place among the open ones.
const UNVISITED: f64 = -1.0;
/// Rough nanoseconds for a cell, and for an edge. An outcome takes about one.
const WORK_PER_CELL: usize = 60;
const WORK_PER_EDGE: usize = 6;
/// No fight has more units than this.
const MOST_UNITS: usize = 2 * limits::GROUP;
/// Stands in a link's `open_place` once its cell's value is known.
const RESOLVED: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
struct Cell {
    situation: SituationId,
    index: i64,
}

/// An outcome whose value was not known when its cell was visited.
#[derive(Clone, Copy)]
struct Link {
    to: Cell,
    chance: f64,
    /// The place in `exits` of the option that it belongs to.
    option: u32,
    /// The place of `to` among the open cells, once the search has followed it.
    open_place: u32,
}

/// A cell that has been visited, and whose component is not complete. Its options and links run up to the next one's.
#[derive(Clone, Copy)]
struct Open {
    cell: Cell,
    first_option: usize,
    first_link: usize,
    /// The earliest open cell that it is known to lead to.
    lowest: usize,
}

/// An open cell on the way from the start, and the links of it that are still to be followed.
struct Frame {
    place: usize,
    next_link: usize,
    end_of_links: usize,
}

pub struct Search<'a, 'e, const N: usize> {
    graph: Graph<'a>,
    effort: &'e mut Effort<'a>,
    /// For each situation.
    values: Vec<Cells<Value<N>>>,
    choices: Vec<Cells<u8>>,
    open: Vec<Open>,
    exits: Vec<Exits<N>>,
    links: Vec<Link>,
    path: Vec<Frame>,
    component: Component<N>,
    /// The hit points in the cell that is being visited.
    hp: [i64; MOST_UNITS],
}

impl<'a, 'e, const N: usize> Search<'a, 'e, N> {
    /// A fight that is cut off is won with the chance `if_cut_off`.
    pub fn new(graph: Graph<'a>, if_cut_off: f64, effort: &'e mut Effort<'a>) -> Self {
        let mut values = vec![Cells::default(); graph.layouts.len()];
        for (end, chance) in [(LOST, 0.0), (WON, 1.0), (CUT_OFF, if_cut_off)] {
            values[end as usize] = Cells::Many(vec![std::array::from_fn(|lane| if lane == 0 { chance } else { 0.0 })]);
        }
        effort.bytes = 0;
        Self {
            graph,
            effort,
            values,
            choices: Vec::new(),
            open: Vec::new(),
            exits: Vec::new(),
            links: Vec::new(),
            path: Vec::new(),
            component: Component::default(),
            hp: [0; MOST_UNITS],
        }
    }

    pub fn is_cut_off(&self) -> bool {
        self.graph.is_cut_off
    }

    /// The value at the start of the level.
    pub fn run(&mut self) -> Result<Value<N>, Halt> {
        let start = Cell { situation: self.graph.start(self.effort)?, index: 0 };
        self.visit(start)?;
        while let Some(frame) = self.path.last_mut() {
            if frame.next_link == frame.end_of_links {
                let place = frame.place;
                self.path.pop();
                if self.open[place].lowest == place {
                    self.close_component(place)?;
                }
                continue;
            }
            let link = &mut self.links[frame.next_link];
            let value = self.values[link.to.situation as usize].get(link.to.index, [UNVISITED; N]);
            if value[0] >= 0.0 {
                self.exits[link.option as usize].add(link.chance, value);
                frame.next_link += 1;
            } else if value[0] < UNVISITED {
                let place = (-2.0 - value[0]) as usize;
                link.open_place = place as u32;
                self.open[frame.place].lowest = self.open[frame.place].lowest.min(self.open[place].lowest);
                frame.next_link += 1;
            } else {
                let cell = link.to;
                self.visit(cell)?;
            }
        }
        Ok(self.values[start.situation as usize].get(0, [UNVISITED; N]))
    }

    pub fn into_policy(mut self) -> Policy {
        self.values = Vec::new();
        let mut policy = Policy { choices: FxHashMap::default(), folding: self.graph.folding.clone(), bytes: 0 };
        for (id, state, layout) in self.graph.into_situations() {
            let choices = self.choices.get_mut(id as usize).map(std::mem::take).unwrap_or_default();
            if choices.bytes() > 0 {
                policy.bytes += choices.bytes() + bytes_of(&state);
                policy.choices.insert(state, (layout, choices));
            }
        }
        policy
    }

    /// Sums what is known of a cell's options. If that is all of them, the cell has its value. Otherwise it is opened.
    fn visit(&mut self, cell: Cell) -> Result<(), Halt> {
        self.hp[..self.graph.most_units].fill(0);
        self.graph.layouts[cell.situation as usize].read(cell.index, &mut self.hp);
        let transition = self.graph.transition(cell.situation, &self.hp, self.effort)?;
        if self.values.len() < self.graph.layouts.len() {
            self.values.resize_with(self.graph.layouts.len(), Cells::default);
            self.choices.resize_with(self.graph.layouts.len(), Cells::default);
        }

        let first_option = self.exits.len();
        let first_link = self.links.len();
        let mut work = WORK_PER_CELL;
        for edges in &self.graph.transitions[transition].options {
            let mut sum = Sum { exits: Exits::NONE, option: self.exits.len() as u32, links: &mut self.links, work: 0 };
            for edge in edges {
                let to = edge.to as usize;
                sum.add_edge(
                    edge,
                    (&self.graph.layouts[to], &self.values[to]),
                    (cell.index, &self.hp),
                    self.graph.tables(),
                );
            }
            work += sum.work;
            self.exits.push(sum.exits);
        }
        self.effort.spend(work + 4 * (self.links.len() - first_link))?;
        self.effort.check_room(2 * size_of_val(self.links.as_slice()) + 200 * self.open.len())?;

        if self.links.len() == first_link {
            self.settle_alone(cell, first_option);
            return Ok(());
        }
        let place = self.open.len();
        self.set_value(cell, [-2.0 - place as f64; N]);
        self.open.push(Open { cell, first_option, first_link, lowest: place });
        self.path.push(Frame { place, next_link: first_link, end_of_links: self.links.len() });
        Ok(())
    }

    /// Gives its value to a cell that is on no cycle. Its options are the last in `exits`.
    #[inline]
    fn settle_alone(&mut self, cell: Cell, first_option: usize) {
        let mut best = Best::NONE;
        for (place, exits) in self.exits[first_option..].iter().enumerate() {
            best.offer(place, exits.value);
        }
        self.set_value(cell, best.value());
        if self.exits.len() - first_option > 1 {
            self.set_choice(cell, best.place as u8);
        }
        self.exits.truncate(first_option);
    }

    /// Solves the component that is made of the open cells from `root` on.
    fn close_component(&mut self, root: usize) -> Result<(), Halt> {
        let Open { cell, first_option, first_link, .. } = self.open[root];
        if self.links[first_link..].iter().all(|link| link.open_place == RESOLVED) {
            self.settle_alone(cell, first_option);
        } else {
            self.fill_component(root);
            self.component.solve(self.effort)?;
            for place in root..self.open.len() {
                let (value, choice) = self.component.result(place - root);
                self.set_value(self.open[place].cell, value);
                if self.options_of(place).len() > 1 {
                    self.set_choice(self.open[place].cell, choice);
                }
            }
            self.exits.truncate(first_option);
        }
        self.links.truncate(first_link);
        self.open.truncate(root);
        Ok(())
    }

    /// The places in `exits` of an open cell's options.
    fn options_of(&self, place: usize) -> Range<usize> {
        self.open[place].first_option..self.open.get(place + 1).map_or(self.exits.len(), |next| next.first_option)
    }

    fn fill_component(&mut self, root: usize) {
        self.component.clear();
        let mut links = &self.links[self.open[root].first_link..];
        for place in root..self.open.len() {
            self.component.add_cell();
            for (number, option) in self.options_of(place).enumerate() {
                let count = links.iter().take_while(|link| link.option as usize == option).count();
                let (own, later) = links.split_at(count);
                links = later;
                let within = own.iter().filter(|link| link.open_place != RESOLVED);
                let within = within.map(|link| (link.open_place - root as u32, link.chance));
                self.component.add_option(number as u8, self.exits[option], within);
            }
        }
    }

    #[inline]
    fn set_value(&mut self, cell: Cell, value: Value<N>) {
        let situation = cell.situation as usize;
        let shape = (self.graph.layouts[situation].cells, [UNVISITED; N]);
        self.values[situation].set(cell.index, value, shape, &mut self.effort.bytes);
    }

    #[inline]
    fn set_choice(&mut self, cell: Cell, choice: u8) {
        let situation = cell.situation as usize;
        let shape = (self.graph.layouts[situation].cells, NO_CHOICE);
        self.choices[situation].set(cell.index, choice, shape, &mut self.effort.bytes);
    }
}

/// Adds up the outcomes of one option.
struct Sum<'s, const N: usize> {
    exits: Exits<N>,
    option: u32,
    links: &'s mut Vec<Link>,
    work: usize,
}

impl<const N: usize> Sum<'_, N> {
    /// The edge leaves the cell with this index and these hit points, for a situation with this layout and these values.
    #[inline]
    fn add_edge(
        &mut self,
        edge: &Edge,
        (layout, values): (&Layout, &Cells<Value<N>>),
        (index, hp): (i64, &[i64; MOST_UNITS]),
        tables: &Tables,
    ) {
        self.work += WORK_PER_EDGE;
        let unchanged = || match edge.numbering {
            Numbering::Same => index,
            Numbering::Other => layout.cell(|unit| hp[unit]),
            Numbering::WithArrivals(arrivals) => arrivals + layout.cell(|unit| hp[unit].max(1)),
        };
        match edge.change {
            Change::None => self.add(edge, values, unchanged(), 1.0),
            Change::Fall(unit, table) => {
                let table = &tables[table];
                if hp[unit] <= table.most() {
                    self.add(edge, values, unchanged(), table.tail(table.count_below(hp[unit])));
                }
            }
            Change::Wound(unit, table) => {
                let table = &tables[table];
                let wounds = usize::from(table.least() == 0)..table.count_below(hp[unit]);
                self.add_amounts(edge, values, (unchanged(), -edge.stride), table, wounds);
            }
            Change::Heal(unit, table) => {
                let table = &tables[table];
                let room = edge.max_hp - hp[unit];
                let first_full = table.count_below(room.max(1));
                let partial = usize::from(table.least() == 0)..first_full;
                self.add_amounts(edge, values, (unchanged(), edge.stride), table, partial);
                if first_full < table.values.len() {
                    self.add(edge, values, unchanged() + room * edge.stride, table.tail(first_full));
                }
            }
        }
    }

    /// Adds the outcomes at some places of a table. Each point of an amount moves the cell from `unchanged` by `step`.
    #[inline]
    fn add_amounts(
        &mut self,
        edge: &Edge,
        values: &Cells<Value<N>>,
        (unchanged, step): (i64, i64),
        table: &Table,
        places: Range<usize>,
    ) {
        self.work += places.len();
        let outcomes = table.values[places.clone()].iter().zip(&table.chances[places]);
        let Cells::Many(array) = values else {
            for (&amount, &share) in outcomes {
                self.add(edge, values, unchanged + amount * step, share);
            }
            return;
        };
        // Most of the solver's time is spent here, and most of these values are known.
        let mut known = Exits::NONE;
        for (&amount, &share) in outcomes {
            let index = unchanged + amount * step;
            let value = array[index as usize];
            if value[0] >= 0.0 {
                known.add(share, value);
            } else {
                self.link(edge, index, share);
            }
        }
        self.count_rounds(edge, known.chance);
        self.exits.add_all(edge.chance(), known);
    }

    /// Adds one outcome, which is this `share` of the edge.
    #[inline]
    fn add(&mut self, edge: &Edge, values: &Cells<Value<N>>, index: i64, share: f64) {
        let value = values.get(index, [UNVISITED; N]);
        if value[0] >= 0.0 {
            self.count_rounds(edge, share);
            self.exits.add(edge.chance() * share, value);
        } else {
            self.link(edge, index, share);
        }
    }

    #[inline]
    fn link(&mut self, edge: &Edge, index: i64, share: f64) {
        self.count_rounds(edge, share);
        let to = Cell { situation: edge.to, index };
        self.links.push(Link { to, chance: edge.chance() * share, option: self.option, open_place: RESOLVED });
    }

    #[inline]
    fn count_rounds(&mut self, edge: &Edge, share: f64) {
        if let Some(rounds) = self.exits.value.get_mut(1) {
            *rounds += edge.chance() * share * f64::from(edge.rounds);
        }
    }
}
