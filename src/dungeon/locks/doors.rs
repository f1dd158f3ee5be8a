//! What is known of each door before any search.

use fixedbitset::FixedBitSet;

use crate::dungeon::cells::Deed;
use crate::dungeon::layout::{Layout, Progress};
use crate::dungeon::regions::{NodeId, START};

/// Doors × the size of the graph, past which no door is looked into.
const MOST_WORK: usize = 20_000_000;

pub struct Doors<'a> {
    pub layout: &'a Layout<'a>,
    /// Whether each door has one node to itself, and each key is in one node. The rules that prune assume it.
    pub is_simple: bool,
    /// For each node, the colour of its first door.
    pub colours: Vec<Option<usize>>,
    /// The doors that are the only way to a key of their own colour, with no other door between. Opening one never
    /// leaves fewer keys, now or later.
    pub repaid: FixedBitSet,
    /// One such key for each of those doors, if it is all that its node holds and is no master key.
    pub repayments: FixedBitSet,
    /// The repaid doors that are the only way to all that is behind them, where there is no goal, no other key at
    /// hand, and no key that can be had without spending one of its own colour.
    pub barren: FixedBitSet,
}

impl<'a> Doors<'a> {
    pub fn new(layout: &'a Layout<'a>) -> Self {
        let colour = |node| layout.things(node).find_map(|thing| thing.deeds[0].door());
        let colours: Vec<Option<usize>> = (0..layout.count()).map(colour).collect();
        let nodes: Vec<NodeId> = (0..layout.count()).filter(|&node| colours[node].is_some()).collect();
        let is_simple = !layout.has_shared_things && nodes.iter().all(|&door| layout.held(door).len() == 1);
        let [repaid, repayments, barren] = [(); 3].map(|()| FixedBitSet::with_capacity(layout.count()));
        let mut doors = Self { layout, is_simple, colours, repaid, repayments, barren };
        if is_simple && nodes.len() * layout.links.size() * (1 + layout.cells.start_keys.len() / 8) <= MOST_WORK {
            nodes.into_iter().filter(|&door| Some(door) != layout.goal).for_each(|door| doors.look_behind(door));
        }
        doors
    }

    fn look_behind(&mut self, door: NodeId) {
        let (layout, own) = (self.layout, self.colours[door]);
        let before = self.flood([START].into_iter().filter(|_| door != START), |node| node != door);
        let behind = |is_open: &dyn Fn(NodeId) -> bool| self.flood([door], |node| !before[node] && is_open(node));
        let keys = |nodes: FixedBitSet| -> Vec<(NodeId, Deed)> {
            let nodes = nodes.into_ones().filter(|&node| node != door && Some(node) != layout.goal);
            let deeds = nodes.flat_map(|node| layout.things(node).map(move |thing| (node, thing.deeds[0])));
            deeds.filter(|(_, deed)| deed.key().is_some()).collect()
        };
        let at_hand = keys(behind(&|node| self.colours[node].is_none()));
        let Some(&(key, deed)) = at_hand.iter().find(|(_, deed)| deed.key() == own) else { return };
        let (is_ordinary, all) = (matches!(deed, Deed::Key(_)), behind(&|_| true));
        let ways_in = all.ones().flat_map(|node| layout.links.around(node)).filter(|&next| !all[next]).count();
        let is_free = |colour: Option<usize>| {
            keys(behind(&|node| self.colours[node] != colour)).iter().any(|it| it.0 != key && it.1.key() == colour)
        };
        let mut colours: Vec<Option<usize>> = keys(all.clone()).iter().map(|(_, deed)| deed.key()).collect();
        colours.sort_unstable();
        colours.dedup();
        let is_barren = is_ordinary
            && at_hand.len() == 1
            && ways_in <= 1
            && layout.goal.is_none_or(|goal| !all[goal])
            && !colours.into_iter().any(is_free);
        self.repaid.insert(door);
        self.repayments.set(key, is_ordinary && layout.held(key).len() == 1);
        self.barren.set(door, is_barren);
    }

    /// The `sources`, and the open nodes that they lead to. Nothing lies behind the goal.
    pub fn flood(&self, sources: impl IntoIterator<Item = NodeId>, is_open: impl Fn(NodeId) -> bool) -> FixedBitSet {
        let (mut seen, mut stack) = (FixedBitSet::with_capacity(self.layout.count()), Vec::from_iter(sources));
        seen.extend(stack.iter().copied());
        while let Some(node) = stack.pop() {
            if Some(node) != self.layout.goal {
                stack.extend(self.layout.links.around(node).filter(|&next| is_open(next) && !seen.put(next)));
            }
        }
        seen
    }

    /// Enters all that has no door, and each door that `is_safe`, which is added to `order`. Gives whether there was any.
    pub fn settle(
        &self,
        progress: &mut Progress,
        order: &mut Vec<NodeId>,
        is_safe: impl Fn(&Progress, NodeId) -> bool,
    ) -> bool {
        let layout = self.layout;
        let is_taken = |progress: &Progress, node| {
            !layout.has_door(progress, node)
                || (self.is_simple && layout.can_unlock(progress, node) && is_safe(progress, node))
        };
        let mut has_taken = false;
        while layout.sweep(progress, 0, is_taken, |node, thing, _| order.extend(thing.deeds[0].door().map(|_| node))) {
            has_taken = true;
        }
        has_taken
    }

    /// Where these doors lead, if they can be opened in this order.
    pub fn after(&self, order: &[NodeId]) -> Option<Progress> {
        let mut progress = self.layout.begin();
        for &door in order {
            self.settle(&mut progress, &mut Vec::new(), |_, _| false);
            let place = progress.place(door).filter(|_| self.layout.can_unlock(&progress, door))?;
            self.layout.enter(&mut progress, place, |_, _, _| ());
        }
        Some(progress)
    }

    /// The nodes that could still be entered if one key opened every door of its colour.
    pub fn hopeful(&self, progress: &Progress) -> FixedBitSet {
        let layout = self.layout;
        let (mut seen, mut stack) = (progress.reached.clone(), progress.frontier.clone());
        let mut passed = FixedBitSet::with_capacity(layout.count());
        // For each colour that is still shut, the doors that wait for it.
        let mut waiting: Vec<Option<Vec<NodeId>>> =
            progress.keys.iter().map(|&keys| (keys == 0).then(Vec::new)).collect();
        while let Some(node) = stack.pop() {
            let is_goal = Some(node) == layout.goal;
            let mut is_shut = false;
            for deed in layout.fresh(progress, node).map(|thing| thing.deeds[0]) {
                if let Some(doors) = deed.door().and_then(|colour| waiting[colour].as_mut()) {
                    doors.push(node);
                    is_shut = true;
                    break;
                }
                stack.extend(deed.key().and_then(|colour| waiting[colour].take()).into_iter().flatten());
            }
            passed.set(node, !is_shut);
            if !is_shut && !is_goal {
                stack.extend(layout.links.around(node).filter(|&next| !seen.put(next)));
            }
        }
        passed
    }
}
