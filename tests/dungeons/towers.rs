//! Shops, counted keys, one-way steps and several goals, against a brute force that walks from cell to cell.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt::Write;

use calibra::{Campaign, Insight, Level, Report, Row, Spot, Status};
use proptest::prelude::*;

use crate::{NEAR, Shown, seeded};

const COLOURS: [&str; 3] = ["gold", "red", "blue"];
const MOVES: [(char, &str); 4] = [('U', "up"), ('D', "down"), ('L', "left"), ('R', "right")];
/// More health than any of these maps can take.
const AMPLE: i64 = 400;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Ware {
    Heal(i64),
    Attack,
    Keys(usize, i64),
}

/// It costs `base + step * bought`, and at least 1.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Offer {
    colour: usize,
    base: i64,
    step: i64,
    ware: Ware,
    max: Option<u8>,
}

#[derive(Clone, Debug, PartialEq)]
enum Tile {
    Floor,
    Wall,
    Goal,
    /// An index into `MOVES`.
    OneWay(usize),
    Portal {
        is_exit: bool,
    },
    /// It does `damage`, or with `rolls` that or 1 more.
    Trap {
        damage: i64,
        rolls: bool,
        drops: [i64; 3],
    },
    Monster {
        hp: i64,
        defence: i64,
        drops: [i64; 3],
    },
    Gift(Ware),
    MasterKey,
    Door(usize, i64),
    Shop(Vec<Offer>),
}

#[derive(Debug)]
struct Tower {
    columns: usize,
    tiles: Vec<Tile>,
    start: usize,
    start_keys: [i64; 3],
    health: i64,
    /// 0 stands for the starting health.
    cap: Option<i64>,
    /// The cell that must be met.
    wanted: Option<usize>,
}

/// All of a game but health.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct State {
    cell: usize,
    acted: u64,
    keys: [i64; 3],
    attack: i64,
    /// By cell and offer.
    bought: BTreeMap<(usize, usize), u8>,
}

/// One step or purchase. Each of its `damages` is as likely as the others, and `None` is an enemy that cannot be beaten.
struct Step {
    name: String,
    to: State,
    damages: Option<Vec<i64>>,
}

impl Tower {
    fn first_state(&self) -> State {
        State { cell: self.start, acted: 0, keys: self.start_keys, attack: 2, bought: BTreeMap::new() }
    }

    fn is_goal(&self, cell: usize) -> bool {
        self.tiles[cell] == Tile::Goal
    }

    fn has_thing(&self, cell: usize) -> bool {
        !matches!(self.tiles[cell], Tile::Floor | Tile::Wall | Tile::Goal | Tile::OneWay(_) | Tile::Portal { .. })
    }

    fn neighbours(&self, cell: usize) -> Vec<(String, usize)> {
        let column = cell % self.columns;
        let sides = [
            cell.checked_sub(self.columns),
            Some(cell + self.columns).filter(|&below| below < self.tiles.len()),
            (column > 0).then(|| cell - 1),
            (column + 1 < self.columns).then_some(cell + 1),
        ];
        let mut found = Vec::new();
        for (way, next) in sides.into_iter().enumerate() {
            let allows = |cell: usize| !matches!(self.tiles[cell], Tile::OneWay(own) if own != way);
            if let Some(next) = next.filter(|&next| self.tiles[next] != Tile::Wall && allows(cell) && allows(next)) {
                found.push((MOVES[way].0.to_string(), next));
            }
        }
        if self.tiles[cell] == (Tile::Portal { is_exit: false }) {
            let is_other = |&other: &usize| other != cell && matches!(self.tiles[other], Tile::Portal { .. });
            let others: Vec<usize> = (0..self.tiles.len()).filter(is_other).collect();
            for (number, &other) in (1..).zip(&others) {
                found.push((if others.len() == 1 { "T".to_owned() } else { format!("T{number}") }, other));
            }
        }
        found
    }

    /// Enters a cell, unless its door stays shut.
    fn enter(&self, from: &State, name: String, cell: usize) -> Option<Step> {
        let mut to = State { cell, ..from.clone() };
        let mut damages = Some(vec![0]);
        if self.has_thing(cell) && from.acted >> cell & 1 == 0 {
            to.acted |= 1 << cell;
            match self.tiles[cell] {
                Tile::Trap { damage, rolls, .. } => damages = Some((damage..=damage + i64::from(rolls)).collect()),
                Tile::Monster { hp, defence, .. } => {
                    let blow = to.attack - defence;
                    damages = (blow > 0).then(|| vec![(hp - 1) / blow * 2]);
                }
                Tile::Gift(ware) => damages = Some(vec![receive(&mut to, ware)]),
                Tile::MasterKey => to.keys[2] += 1000,
                Tile::Door(colour, count) => to.keys[colour] -= count,
                _ => {}
            }
            if let Tile::Trap { drops, .. } | Tile::Monster { drops, .. } = self.tiles[cell] {
                to.keys = std::array::from_fn(|colour| to.keys[colour] + drops[colour]);
            }
        }
        to.keys.iter().all(|&keys| keys >= 0).then_some(Step { name, to, damages })
    }

    fn purchases(&self, from: &State, cell: usize) -> Vec<Step> {
        let Tile::Shop(offers) = &self.tiles[cell] else { return Vec::new() };
        let bought: i64 = from.bought.range((cell, 0)..(cell + 1, 0)).map(|(_, &times)| i64::from(times)).sum();
        let mut steps = Vec::new();
        for (index, offer) in offers.iter().enumerate() {
            let mut to = State { cell, ..from.clone() };
            to.keys[offer.colour] -= (offer.base + offer.step * bought).max(1);
            let times = to.bought.entry((cell, index)).or_default();
            *times += 1;
            if offer.max.is_none_or(|max| *times <= max) && to.keys[offer.colour] >= 0 {
                let damages = Some(vec![receive(&mut to, offer.ware)]);
                steps.push(Step { name: format!("B{}", index + 1), to, damages });
            }
        }
        steps
    }

    fn steps(&self, from: &State) -> Vec<Step> {
        if self.is_goal(from.cell) {
            return Vec::new();
        }
        let walks = self.neighbours(from.cell).into_iter().filter_map(|(name, cell)| self.enter(from, name, cell));
        walks.chain(self.purchases(from, from.cell)).collect()
    }

    /// All that a hero who cannot be hurt can come to by steps that are `allowed`.
    fn unhurt(
        &self,
        from: impl IntoIterator<Item = State>,
        allowed: impl Fn(&State, &Step) -> bool,
    ) -> BTreeSet<State> {
        let mut stack = Vec::from_iter(from);
        let mut seen = BTreeSet::from_iter(stack.clone());
        while let Some(state) = stack.pop() {
            for step in self.steps(&state) {
                if allowed(&state, &step) && seen.insert(step.to.clone()) {
                    stack.push(step.to);
                }
            }
        }
        seen
    }

    /// Those of all the `states` from which a goal can be reached.
    fn hopeful(&self, states: &BTreeSet<State>) -> BTreeSet<State> {
        let mut before: BTreeMap<State, Vec<&State>> = BTreeMap::new();
        for state in states {
            for step in self.steps(state) {
                before.entry(step.to).or_default().push(state);
            }
        }
        let mut stack: Vec<&State> = states.iter().filter(|state| self.is_goal(state.cell)).collect();
        let mut hopeful = BTreeSet::new();
        while let Some(state) = stack.pop() {
            if hopeful.insert(state.clone()) {
                stack.extend(before.get(state).into_iter().flatten());
            }
        }
        hopeful
    }

    fn cap_for(&self, health: i64) -> i64 {
        self.cap.map_or(i64::MAX, |cap| if cap == 0 { health } else { cap })
    }

    /// The most health that is left on a goal under the worst dice, or 0.
    fn most_left(&self, health: i64) -> i64 {
        let mut best = HashMap::from([(self.first_state(), health)]);
        let mut queue = std::collections::VecDeque::from([self.first_state()]);
        while let Some(state) = queue.pop_front() {
            for step in self.steps(&state) {
                let Some(damages) = step.damages else { continue };
                let left = self.cap_for(health).min(best[&state] - damages[damages.len() - 1]);
                if left > best.get(&step.to).copied().unwrap_or(0) {
                    best.insert(step.to.clone(), left);
                    queue.push_back(step.to);
                }
            }
        }
        best.into_iter().filter(|(state, _)| self.is_goal(state.cell)).map(|(_, left)| left).max().unwrap_or(0)
    }

    /// The health that typed moves leave under the worst dice. They must be legal, and end in a goal.
    fn follow(&self, moves: &str, mut health: i64) -> i64 {
        let cap = self.cap_for(health);
        let mut state = self.first_state();
        let mut rest = moves;
        while !rest.is_empty() {
            let step = self.steps(&state).into_iter().find(|step| rest.starts_with(&step.name)).expect("it is legal");
            rest = &rest[step.name.len()..];
            health = cap.min(health - step.damages.unwrap().last().unwrap());
            assert!(health > 0, "the hero dies");
            state = step.to;
        }
        assert!(self.is_goal(state.cell));
        health
    }

    /// The mean of `then` over the healths after a step, where death counts as 0.
    fn mean_after(&self, step: &Step, health: i64, mut then: impl FnMut(i64) -> f64) -> f64 {
        let Some(damages) = &step.damages else { return 0.0 };
        let healths = damages.iter().map(|damage| self.cap_for(self.health).min(health - damage));
        healths.filter(|&left| left > 0).map(&mut then).sum::<f64>() / damages.len() as f64
    }

    fn best_chance(&self, state: &State, health: i64, known: &mut HashMap<(State, i64), f64>) -> f64 {
        if let Some(&chance) = known.get(&(state.clone(), health)) {
            return chance;
        }
        let is_a_walk = |from: &State, step: &Step| step.to == State { cell: step.to.cell, ..from.clone() };
        let mut best = 0.0_f64;
        for from in self.unhurt([state.clone()], is_a_walk) {
            best = best.max(f64::from(self.is_goal(from.cell)));
            for step in self.steps(&from).iter().filter(|step| !is_a_walk(&from, step)) {
                best = best.max(self.mean_after(step, health, |left| self.best_chance(&step.to, left, known)));
            }
        }
        *known.entry((state.clone(), health)).or_insert(best)
    }

    /// The cells that one can walk to from `cell`, over those in `open`.
    fn ahead(&self, cell: usize, open: impl Fn(usize, usize) -> bool) -> u64 {
        let mut seen = 1 << cell;
        let mut stack = vec![cell];
        while let Some(from) = stack.pop() {
            for (_, next) in self.neighbours(from) {
                if seen >> next & 1 == 0 && open(from, next) {
                    seen |= 1 << next;
                    stack.push(next);
                }
            }
        }
        seen
    }

    /// The stretch of bare floor that a cell is part of, or else that cell alone.
    fn stretch(&self, cell: usize) -> u64 {
        let is_bare = |cell| !self.has_thing(cell) && !self.is_goal(cell);
        let leads_back = |from, next| self.neighbours(next).iter().any(|&(_, back)| back == from);
        self.ahead(cell, |from, next| is_bare(from) && is_bare(next) && leads_back(from, next))
    }

    /// The chance of a novice who has `visited` these cells.
    fn novice(&self, state: &State, visited: u64, health: i64, known: &mut HashMap<(State, u64, i64), f64>) -> f64 {
        if self.is_goal(state.cell) {
            return 1.0;
        }
        let visited = visited | self.stretch(state.cell);
        let ahead = |cell| self.ahead(cell, |_, next| visited >> next & 1 == 1);
        let zone: Vec<usize> = cells(ahead(state.cell)).filter(|&cell| ahead(cell) >> state.cell & 1 == 1).collect();
        let key = (State { cell: zone[0], ..state.clone() }, visited, health);
        if let Some(&chance) = known.get(&key) {
            return chance;
        }
        let next_to = |cell| self.neighbours(cell).into_iter().map(|(_, next)| next);
        let outside = zone.iter().flat_map(|&cell| next_to(cell)).filter(|next| !zone.contains(next));
        let frontier: BTreeSet<usize> = outside.filter_map(|cell| cells(self.stretch(cell)).next()).collect();
        let steps = || frontier.iter().filter_map(|&cell| self.enter(state, String::new(), cell));
        let is_free = |step: &Step| {
            let cell = step.to.cell;
            let is_obstacle =
                matches!(self.tiles[cell], Tile::Trap { .. } | Tile::Monster { .. } | Tile::Door(..) | Tile::Goal);
            !is_obstacle && cells(self.stretch(cell)).flat_map(next_to).any(|back| zone.contains(&back))
        };
        let by_priority: [Vec<Step>; 4] = [
            steps().filter(is_free).take(1).collect(),
            zone.iter().flat_map(|&cell| self.purchases(state, cell)).collect(),
            steps().filter(|step| self.is_goal(step.to.cell)).collect(),
            steps().filter(|step| self.mean_after(step, health, |_| 1.0) > 0.0).collect(),
        ];
        let choices = by_priority.into_iter().find(|choices| !choices.is_empty()).unwrap_or_default();
        let mut chance = 0.0;
        for step in &choices {
            let wins = self.mean_after(step, health, |left| self.novice(&step.to, visited, left, known));
            chance += wins / choices.len() as f64;
        }
        *known.entry(key).or_insert(chance)
    }

    fn toml(&self, more: &str) -> String {
        let name = |cell: usize| if cell == self.start { "'S'".to_owned() } else { format!("'c{cell}'") };
        let names: Vec<String> = (0..self.tiles.len()).map(name).collect();
        let rows: Vec<String> = names.chunks(self.columns).map(|row| format!("[{}]", row.join(", "))).collect();
        let mut toml =
            format!("kind = 'dungeon'\nmoves = 'four-way'\nhealth = {}\nconfidence = 1\n{more}\n", self.health);
        writeln!(toml, "map = [\n{}\n]\nstart_keys = {}", rows.join(",\n"), counts(self.start_keys)).unwrap();
        toml += "combat.damage = 'a.attack - b.defence'\nheroes.knight = { attack = 2, defence = 0 }\n";
        match self.cap {
            Some(0) => toml += "max_health = 'start'\n",
            Some(cap) => writeln!(toml, "max_health = {cap}").unwrap(),
            None => {}
        }
        if let Some(cell) = self.wanted {
            writeln!(toml, "expect.must_meet = ['c{cell}']").unwrap();
        }
        for (cell, tile) in self.tiles.iter().enumerate().filter(|&(cell, _)| cell != self.start) {
            let entry = match tile {
                Tile::Floor => "'floor'".to_owned(),
                Tile::Wall => "'wall'".to_owned(),
                Tile::Goal => "'goal'".to_owned(),
                Tile::OneWay(way) => format!("{{ one_way = '{}' }}", MOVES[*way].1),
                Tile::Portal { is_exit } => format!("{{ portal = 'pit', exit_only = {is_exit} }}"),
                Tile::Trap { damage, rolls, drops } => {
                    format!("{{ damage = 'd{}+{}', drops = {} }}", 1 + u8::from(*rolls), damage - 1, counts(*drops))
                }
                Tile::Monster { hp, defence, drops } => {
                    let stats = format!("hp = {hp}, attack = 2, defence = {defence}, drops = {}", counts(*drops));
                    writeln!(toml, "things.m{cell} = {{ {stats} }}").unwrap();
                    format!("'m{cell}'")
                }
                Tile::Gift(ware) => format!("{{ {} }}", ware.toml()),
                Tile::MasterKey => "{ key = 'blue', keep = true }".to_owned(),
                Tile::Door(colour, count) => format!("{{ door = '{}', count = {count} }}", COLOURS[*colour]),
                Tile::Shop(offers) => {
                    format!("{{ shop = [{}] }}", offers.iter().map(Offer::toml).collect::<Vec<_>>().join(", "))
                }
            };
            writeln!(toml, "legend.c{cell} = {entry}").unwrap();
        }
        toml
    }
}

/// Gives the damage.
fn receive(state: &mut State, ware: Ware) -> i64 {
    match ware {
        Ware::Heal(amount) => return -amount,
        Ware::Attack => state.attack += 1,
        Ware::Keys(colour, count) => state.keys[colour] += count,
    }
    0
}

fn cells(set: u64) -> impl Iterator<Item = usize> {
    (0..64).filter(move |cell| set >> cell & 1 == 1)
}

fn counts([gold, red, blue]: [i64; 3]) -> String {
    format!("{{ gold = {gold}, red = {red}, blue = {blue} }}")
}

impl Ware {
    fn toml(self) -> String {
        match self {
            Self::Heal(amount) => format!("heal = {amount}"),
            Self::Attack => "gain = { attack = 1 }".to_owned(),
            Self::Keys(colour, count) => format!("key = '{}', count = {count}", COLOURS[colour]),
        }
    }
}

impl Offer {
    fn toml(&self) -> String {
        let max = self.max.map(|max| format!(", max = {max}")).unwrap_or_default();
        let price = format!("'max(1, {} + {} * bought)'", self.base, self.step);
        format!("{{ cost = {{ {} = {price} }}, {}{max} }}", COLOURS[self.colour], self.ware.toml())
    }
}

/// Makes towers whose rules differ, so that the conditions of each pruning rule hold in some and just fail in others.
struct Maker {
    random: fastrand::Rng,
    /// The most keys in one cell, door or drop.
    most_keys: i64,
    has_dice: bool,
}

impl Maker {
    fn pick<T: Copy>(&mut self, from: &[T]) -> T {
        from[self.random.usize(..from.len())]
    }

    fn keys(&mut self) -> (usize, i64) {
        (self.pick(&[0, 0, 1, 1, 1, 2]), self.random.i64(1..=self.most_keys))
    }

    fn drops(&mut self) -> [i64; 3] {
        [self.pick(&[0, 0, 1, 2]).min(self.most_keys), self.pick(&[0, 0, 0, 1]), 0]
    }

    fn offer(&mut self) -> Offer {
        let colour = self.pick(&[0, 0, 0, 1]);
        let (sold, count) = self.keys();
        let heal = Ware::Heal(self.random.i64(1..6));
        let ware = self.pick(&[heal, Ware::Attack, Ware::Keys(sold, count)]);
        // Without a `max`, a trade back to a colour that buys something might go on for ever.
        let may_loop = matches!(ware, Ware::Keys(sold, _) if sold <= colour);
        let max = if may_loop || self.random.bool() { Some(self.random.u8(1..3)) } else { None };
        Offer { colour, base: self.random.i64(1..4), step: self.pick(&[0, 0, 1, -1]), ware, max }
    }

    /// The kinds are floor, walls, one-way floor, traps, monsters, potions, gems, keys and doors.
    fn tile(&mut self, kind: usize, is_corridor: bool) -> Tile {
        let (colour, count) = self.keys();
        match kind {
            0 => Tile::Floor,
            1 => Tile::Wall,
            2 if is_corridor => Tile::OneWay(self.pick(&[3, 3, 3, 2])),
            2 => Tile::OneWay(self.pick(&[0, 1, 1, 2, 3, 3])),
            3 => Tile::Trap { damage: self.random.i64(1..6), rolls: self.has_dice, drops: self.drops() },
            4 => Tile::Monster { hp: self.random.i64(1..7), defence: self.pick(&[0, 1, 1, 2]), drops: self.drops() },
            5 => Tile::Gift(Ware::Heal(self.random.i64(1..7))),
            6 => Tile::Gift(Ware::Attack),
            7 if colour == 2 && self.random.bool() => Tile::MasterKey,
            7 => Tile::Gift(Ware::Keys(colour, count)),
            _ => Tile::Door(colour, count),
        }
    }

    fn tower(&mut self) -> Tower {
        let [rows, columns] = self.pick(&[[1, 11], [2, 6], [3, 4], [3, 5]]);
        let count = rows * columns;
        let is_directed = self.random.u8(..3) > 0;
        let mut shares = [2, 1, 2, 2, 1, 1, 1, 2, 2].map(|share| share * self.pick(&[0, 1, 1, 2]));
        shares[0] += 1;
        shares[1] *= rows - 1;
        shares[2] = if is_directed { shares[2] + 1 } else { 0 };
        let kinds: Vec<usize> = (0..shares.len()).flat_map(|kind| vec![kind; shares[kind]]).collect();
        let mut tiles = Vec::new();
        for _ in 0..count {
            let kind = self.pick(&kinds);
            tiles.push(self.tile(kind, rows == 1));
        }
        for _ in 0..self.pick(&[0, 0, 1, 1, 2]) {
            let offers = (0..self.random.usize(1..3)).map(|_| self.offer()).collect();
            tiles[self.random.usize(..count)] = Tile::Shop(offers);
        }
        for _ in 0..self.pick(&[0, 0, 0, 2, 3]) {
            tiles[self.random.usize(..count)] = Tile::Portal { is_exit: is_directed && self.random.bool() };
        }
        for _ in 0..self.pick(&[0, 0, 1]) {
            tiles[self.random.usize(..count)] = Tile::Goal;
        }
        let start = self.random.usize(..count / 2);
        tiles[start] = Tile::Floor;
        tiles[count - 1] = Tile::Goal;
        let health = self.random.i64(1..12);
        let cap = self.pick(&[None, None, Some(0), Some(health + 2)]);
        let start_keys = [self.pick(&[0, 1, 3]), self.pick(&[0, 0, 1]), 0];
        let mut tower = Tower { columns, tiles, start, start_keys, health, cap, wanted: None };
        tower.wanted = self.random.choice((0..count).filter(|&cell| tower.has_thing(cell)).collect::<Vec<_>>());
        tower
    }
}

fn tower(seed: u64) -> Tower {
    let mut random = fastrand::Rng::with_seed(seed);
    Maker { most_keys: random.i64(1..=2), has_dice: random.bool(), random }.tower()
}

fn solve(toml: &str) -> Report {
    Campaign::new([Level::from_toml("tower", toml)]).explain().solve().unwrap()
}

fn check(tower: &Tower) {
    let toml = tower.toml("");
    let report = solve(&toml);
    let row = report.rows().next().unwrap();
    let _shown = Shown(format!("{toml}\n{row:?}"));
    let highest = tower.cap.filter(|&cap| cap > 0).unwrap_or(AMPLE);
    let states = tower.unhurt([tower.first_state()], |_, _| true);
    check_unreachable(tower, &states, row);
    check_chances(tower, row);
    check_most_left(tower);
    if row.status == Status::Impossible {
        return assert_eq!(tower.most_left(highest), 0);
    }
    assert_eq!(row.status, Status::Optimal);
    let required = row.required.unwrap();
    tower.follow(row.moves.as_ref().unwrap(), required);
    assert!(required == 1 || tower.most_left(required - 1) == 0, "less is enough");
    check_soft_lock(tower, &states, row);

    let is_bypass =
        |state: &State| tower.is_goal(state.cell) && tower.wanted.is_some_and(|cell| state.acted >> cell & 1 == 0);
    let is_bypassed = report.check().iter().any(|failure| failure.message().contains("without meeting"));
    assert_eq!(is_bypassed, states.iter().any(is_bypass));
}

fn check_most_left(tower: &Tower) {
    let report = solve(&tower.toml("maximize = 'health'"));
    let row = report.rows().next().unwrap();
    let left = tower.most_left(tower.health);
    if left == 0 {
        return assert_eq!(row.status, Status::Impossible, "{row:?}");
    }
    assert_eq!((row.status, row.available, row.bound), (Status::Optimal, Some(left), Some(left)), "{row:?}");
    assert_eq!(tower.follow(row.moves.as_ref().unwrap(), tower.health), left);
}

fn check_chances(tower: &Tower, row: &Row) {
    if let Some(chance) = row.win_chance {
        let best = tower.best_chance(&tower.first_state(), tower.health, &mut HashMap::new());
        assert!((chance - best).abs() < NEAR, "the best player wins {best}");
    }
    let novice = tower.novice(&tower.first_state(), 0, tower.health, &mut HashMap::new());
    let margin = row.novice_margin.map_or(NEAR, |margin| 2.0 * margin);
    assert!((row.novice_chance.unwrap() - novice).abs() < margin, "the novice wins {novice}");
}

fn check_unreachable(tower: &Tower, states: &BTreeSet<State>, row: &Row) {
    let reached = states.iter().fold(0, |all, state| all | state.acted);
    let never = (0..tower.tiles.len()).filter(|&cell| tower.has_thing(cell) && reached >> cell & 1 == 0);
    let named =
        row.insights.iter().flat_map(|it| if let Insight::Unreachable { things, .. } = it { &things[..] } else { &[] });
    assert_eq!(named.map(|spot| cell_of(tower, spot)).collect::<Vec<_>>(), never.collect::<Vec<_>>());
}

fn cell_of(tower: &Tower, spot: &Spot) -> usize {
    spot.cell[0] * tower.columns + spot.cell[1]
}

fn check_soft_lock(tower: &Tower, states: &BTreeSet<State>, row: &Row) {
    let hopeful = tower.hopeful(states);
    let can_strand = hopeful.len() < states.len();
    let has = |is_exit| tower.tiles.contains(&Tile::Portal { is_exit });
    let has_choice = tower.tiles.iter().any(|tile| matches!(tile, Tile::Door(..) | Tile::Shop(_) | Tile::OneWay(_)));
    let is_asked = has_choice || (has(true) && has(false));
    assert_eq!(row.soft_lock.as_deref(), is_asked.then_some(if can_strand { "yes" } else { "no" }));
    let named =
        row.insights.iter().find_map(|it| if let Insight::SoftLock { doors, .. } = it { Some(doors) } else { None });
    assert_eq!(named.is_some(), can_strand);
    let Some((fatal, before)) = named.map(|spots| spots.split_last().unwrap()) else { return };

    // Some hero who spends keys only as the finding says can still win before its last step, and not after it.
    let spends = |from: &State, step: &Step| {
        (0..3).any(|colour| step.to.keys[colour] < from.keys[colour]) || step.name.starts_with('B')
    };
    let is_named = |spot: &Spot, from: &State, step: &Step| match spot.name.strip_prefix("offer ") {
        Some(offer) => from.cell == cell_of(tower, spot) && offer.starts_with(&format!("{} ", step.name)),
        None if spot.name == "one-way portal" => from.cell == cell_of(tower, spot) && step.name.starts_with('T'),
        None => step.to.cell == cell_of(tower, spot) && !step.name.starts_with('B'),
    };
    let mut heroes = tower.unhurt([tower.first_state()], |from, step| !spends(from, step));
    for spot in before {
        let after =
            heroes.iter().flat_map(|from| tower.steps(from).into_iter().filter(|step| is_named(spot, from, step)));
        heroes = tower.unhurt(after.map(|step| step.to).collect::<Vec<_>>(), |from, step| !spends(from, step));
    }
    let is_fatal =
        |from: &State| tower.steps(from).iter().any(|step| is_named(fatal, from, step) && !hopeful.contains(&step.to));
    assert!(heroes.iter().any(|hero| hopeful.contains(hero) && is_fatal(hero)), "{fatal} is not fatal");
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn every_answer_is_the_brute_forces(seed: u64) {
        check(&tower(seed));
    }
}
