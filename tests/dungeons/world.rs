//! Random dungeons with every rule mixed in, and the files that describe them.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use serde_json::json;

pub const COLOURS: [&str; 3] = ["red", "blue", "green"];

/// A die of `faces`, and `bonus`.
#[derive(Clone, Copy, Debug)]
pub struct Roll {
    pub faces: i64,
    pub bonus: i64,
}

#[derive(Clone, Copy, Debug)]
pub struct Stats {
    pub attack: i64,
    pub defence: i64,
}

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Trap { damage: Roll, drops: Option<usize> },
    Monster { hp: i64, stats: Stats, drops: Option<usize> },
    Potion(Roll),
    Key(usize),
    MasterKey(usize),
    Door(usize),
    Gem(Stats),
}

#[derive(Clone, Debug)]
pub struct Thing {
    pub kind: Kind,
    /// One, or two side by side.
    pub cells: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ground {
    Floor,
    Wall,
    Up,
    Down,
    Portal,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cap {
    None,
    Start,
    At(i64),
}

/// A strike does attack − defence, and then this.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Strike {
    Plain,
    PlusD2,
    MissesOneInThree,
}

/// Cells are numbered floor by floor and row by row. Things in one cell act in the order of `things`.
#[derive(Clone, Debug)]
pub struct World {
    pub size: [usize; 3],
    pub ground: Vec<Ground>,
    pub things: Vec<Thing>,
    pub start: usize,
    pub goal: usize,
    pub is_four_way: bool,
    pub start_keys: [i64; 3],
    pub health: i64,
    pub cap: Cap,
    pub hero: Stats,
    pub strike: Strike,
    /// Whether the one with more attack begins, and not always the hero.
    pub is_race: bool,
    pub confidence: f64,
    /// The thing that must be met.
    pub wanted: usize,
}

impl World {
    pub fn address(&self, cell: usize) -> Vec<usize> {
        let [floors, rows, columns] = self.size;
        let all = [cell / (rows * columns), cell / columns % rows, cell % columns];
        all[usize::from(floors == 1)..].to_vec()
    }

    pub fn cell(&self, address: &[usize]) -> usize {
        (0..self.ground.len()).find(|&cell| self.address(cell) == address).unwrap()
    }

    pub fn things_in(&self, cell: usize) -> impl Iterator<Item = usize> {
        (0..self.things.len()).filter(move |&thing| self.things[thing].cells.contains(&cell))
    }

    /// Writes the level, and gives its text.
    pub fn write(&self, folder: &Path) -> String {
        let mut toml = format!(
            "kind = 'dungeon'\nmoves = '{}'\nhealth = {}\nconfidence = {:?}\nstart = {:?}\ngoal = {:?}\n",
            if self.is_four_way { "four-way" } else { "right-down" },
            self.health,
            self.confidence,
            self.address(self.start),
            self.address(self.goal),
        );
        match self.cap {
            Cap::None => {}
            Cap::Start => toml += "max_health = 'start'\n",
            Cap::At(cap) => writeln!(toml, "max_health = {cap}").unwrap(),
        }
        for (colour, count) in COLOURS.iter().zip(self.start_keys).filter(|&(_, count)| count > 0) {
            writeln!(toml, "start_keys.{colour} = {count}").unwrap();
        }
        let is_flat = self.things.iter().all(|it| it.cells.len() == 1 && self.things_in(it.cells[0]).count() == 1);
        let floors: Vec<String> = (0..self.size[0])
            .map(|floor| if is_flat { self.picture(floor) } else { self.tiled(floor, folder) })
            .collect();
        toml += if is_flat { "" } else { "map_stack = true\n" };
        match &floors[..] {
            [map] => writeln!(toml, "{map}"),
            _ => writeln!(toml, "floors = [{{ {} }}]", floors.join(" }, { ")),
        }
        .unwrap();
        if !self.things.is_empty() {
            writeln!(toml, "expect.must_meet = ['{}']", symbol(self.wanted)).unwrap();
        }
        toml += &self.vocabulary();
        fs::write(folder.join("level.toml"), &toml).unwrap();
        toml
    }

    fn vocabulary(&self) -> String {
        let Stats { attack, defence } = self.hero;
        let mut toml = format!("heroes.knight = {{ attack = {attack}, defence = {defence} }}\n");
        toml += match self.strike {
            Strike::Plain => "combat.damage = 'a.attack - b.defence'\n",
            Strike::PlusD2 => "combat.damage = 'a.attack - b.defence + d2'\n",
            Strike::MissesOneInThree => "combat.damage = 'a.attack - b.defence'\ncombat.hit = 'd3 > 1'\n",
        };
        toml += if self.is_race { "combat.first = 'a.attack >= b.attack'\n" } else { "" };
        toml += "legend.floor = 'floor'\nlegend.W = 'wall'\nlegend.U = 'up'\nlegend.V = 'down'\nlegend.Z = { portal = 'gate' }\n";
        let dice = |Roll { faces, bonus }| format!("'d{faces}+{bonus}'");
        let drop = |drops: Option<usize>| drops.map_or(String::new(), |it| format!(", drops = '{}'", COLOURS[it]));
        for (index, thing) in self.things.iter().enumerate() {
            let entry = match thing.kind {
                Kind::Trap { damage, drops } => format!("damage = {}{}", dice(damage), drop(drops)),
                Kind::Monster { hp, stats: Stats { attack, defence }, drops } => {
                    let stats = format!("hp = {hp}, attack = {attack}, defence = {defence}{}", drop(drops));
                    writeln!(toml, "things.monster{index} = {{ {stats} }}").unwrap();
                    format!("thing = 'monster{index}'")
                }
                Kind::Potion(heal) => format!("heal = {}", dice(heal)),
                Kind::Key(colour) => format!("key = '{}'", COLOURS[colour]),
                Kind::MasterKey(colour) => format!("key = '{}', keep = true", COLOURS[colour]),
                Kind::Door(colour) => format!("door = '{}'", COLOURS[colour]),
                Kind::Gem(Stats { attack, defence }) => format!("gain = {{ attack = {attack}, defence = {defence} }}"),
            };
            writeln!(toml, "legend.{} = {{ {entry} }}", symbol(index)).unwrap();
        }
        toml
    }

    fn cells_of(&self, floor: usize) -> std::ops::Range<usize> {
        floor * self.size[1] * self.size[2]..(floor + 1) * self.size[1] * self.size[2]
    }

    fn picture(&self, floor: usize) -> String {
        let draw = |cell: usize| self.ground[cell].symbol().or(self.things_in(cell).next().map(symbol)).unwrap_or('.');
        let cells: Vec<char> = self.cells_of(floor).map(draw).collect();
        let rows: Vec<String> = cells.chunks(self.size[2]).map(String::from_iter).collect();
        format!("map = '''\n{}\n'''", rows.join("\n"))
    }

    fn tiled(&self, floor: usize, folder: &Path) -> String {
        let ([_, rows, columns], cells) = (self.size, self.cells_of(floor));
        let ground = cells.clone().filter_map(|cell| Some((self.ground[cell].symbol()?, vec![cell])));
        let things = self.things.iter().enumerate().map(|(index, thing)| (symbol(index), thing.cells.clone()));
        let objects =
            ground.chain(things.filter(|(_, own)| cells.contains(&own[0]))).zip(1..).map(|((name, own), id)| {
                let (x, y) = (own[0] % columns * 16, own[0] / columns % rows * 16);
                json!({ "id": id, "type": name, "x": x, "y": y, "width": 16 * own.len(), "height": 16 })
            });
        let layer = json!({ "type": "objectgroup", "name": "all", "draworder": "index", "objects": objects.collect::<Vec<_>>() });
        let floor_object =
            json!({ "id": 99, "type": "floor", "x": 0, "y": 0, "width": 16 * columns, "height": 16 * rows });
        let ground = json!({ "type": "objectgroup", "name": "under", "objects": [floor_object] });
        let map = json!({
            "type": "map", "orientation": "orthogonal", "width": columns, "height": rows,
            "tilewidth": 16, "tileheight": 16, "tilesets": [], "layers": [ground, layer],
        });
        fs::write(folder.join(format!("{floor}.tmj")), map.to_string()).unwrap();
        format!("map_file = '{floor}.tmj'")
    }
}

impl Ground {
    fn symbol(self) -> Option<char> {
        [None, Some('W'), Some('U'), Some('V'), Some('Z')][self as usize]
    }
}

/// Small letters only, since an editor's names match in any case.
fn symbol(thing: usize) -> char {
    "abcdefghijklmnopqrt".chars().nth(thing).unwrap()
}

struct Dice(fastrand::Rng);

impl Dice {
    fn one_in(&mut self, n: u32) -> bool {
        self.0.u32(..n) == 0
    }

    fn pick<T: Copy>(&mut self, from: &[T]) -> T {
        from[self.0.usize(..from.len())]
    }

    fn colour(&mut self) -> usize {
        self.pick(&[0, 0, 0, 1, 1, 2])
    }

    /// The shares are of traps, monsters, potions, keys, doors and gems.
    fn kind(&mut self, shares: [u32; 6], faces: i64, least_gain: i64) -> Kind {
        let choices: Vec<usize> = (0..6).flat_map(|kind| vec![kind; shares[kind] as usize]).collect();
        let roll = Roll { faces: self.0.i64(1..=faces), bonus: self.0.i64(0..5) };
        let drops = (shares[3] > 0 && self.one_in(4)).then(|| self.colour());
        match self.pick(&choices) {
            0 => Kind::Trap { damage: roll, drops },
            1 => {
                let stats = Stats { attack: self.0.i64(1..6), defence: self.0.i64(0..4) };
                Kind::Monster { hp: self.0.i64(1..7), stats, drops }
            }
            2 => Kind::Potion(roll),
            3 if self.one_in(8) => Kind::MasterKey(self.colour()),
            3 => Kind::Key(self.colour()),
            4 => Kind::Door(self.colour()),
            _ => Kind::Gem(Stats { attack: self.0.i64(least_gain..3), defence: self.pick(&[least_gain, 1, 1, 2]) }),
        }
    }

    /// A world with nothing in it.
    fn bare(&mut self, size: [usize; 3], is_four_way: bool, has_dice: bool) -> World {
        let (count, health) = (size.iter().product(), self.0.i64(1..16));
        World {
            size,
            ground: vec![Ground::Floor; count],
            things: Vec::new(),
            start: 0,
            goal: count - 1,
            is_four_way,
            start_keys: [0; 3].map(|_| if is_four_way { self.pick(&[0, 0, 1, 2]) } else { 0 }),
            health,
            cap: [Cap::None, Cap::None, Cap::Start, Cap::At(health + self.0.i64(0..6))][self.0.usize(..4)],
            hero: Stats { attack: self.0.i64(2..5), defence: self.0.i64(0..2) },
            strike: if has_dice {
                self.pick(&[Strike::Plain, Strike::PlusD2, Strike::MissesOneInThree])
            } else {
                Strike::Plain
            },
            is_race: self.one_in(3),
            confidence: if has_dice { self.pick(&[0.3, 0.77, 0.99, 1.0]) } else { 1.0 },
            wanted: 0,
        }
    }

    /// Puts `ground` on some plain floor that is neither the start nor the goal.
    fn lay(&mut self, world: &mut World, ground: Ground, cells: std::ops::Range<usize>) {
        let is_free = |&cell: &usize| world.ground[cell] == Ground::Floor && ![world.start, world.goal].contains(&cell);
        let free: Vec<usize> = cells.filter(is_free).filter(|&cell| world.things_in(cell).count() == 0).collect();
        if !free.is_empty() {
            world.ground[self.pick(&free)] = ground;
        }
    }

    fn world(&mut self, is_four_way: bool, has_dice: bool) -> World {
        let sizes: &[_] = if is_four_way {
            &[[1, 3, 4], [1, 2, 7], [1, 4, 4], [2, 2, 4], [3, 1, 5]]
        } else {
            &[[1, 4, 4], [1, 2, 6]]
        };
        let size = self.pick(sizes);
        let mut world = self.bare(size, is_four_way, has_dice);
        let count = world.ground.len();
        if is_four_way && self.one_in(2) {
            (world.start, world.goal) = (self.0.usize(..count), self.0.usize(..count));
        }
        for floor in 1..size[0] {
            let [below, above] = [floor - 1, floor].map(|floor| world.cells_of(floor));
            self.lay(&mut world, Ground::Up, below);
            self.lay(&mut world, Ground::Down, above);
        }
        for _ in 0..if is_four_way { self.pick(&[0, 0, 0, 2, 3]) } else { 0 } {
            self.lay(&mut world, Ground::Portal, 0..count);
        }
        for _ in 0..self.0.usize(..=size[1]) * usize::from(size[1] > 1) {
            self.lay(&mut world, Ground::Wall, 0..count);
        }
        let mut shares = [0; 6].map(|_| self.0.u32(..4));
        shares[self.0.usize(..2)] += 2;
        shares[3..].iter_mut().for_each(|share| *share *= u32::from(is_four_way));
        let (is_tangled, least_gain) = (self.one_in(3), self.pick(&[0, 0, -2]));
        let mut cells: Vec<usize> = (0..count).filter(|&cell| world.ground[cell] == Ground::Floor).collect();
        self.0.shuffle(&mut cells);
        for &cell in cells.iter().take(if has_dice { 9 } else { 12 }) {
            let cell = if is_tangled && self.one_in(3) { self.pick(&cells) } else { cell };
            let is_wide = is_tangled && self.one_in(3) && (cell + 1) % size[2] > 0 && cells.contains(&(cell + 1));
            let kind = self.kind(shares, if has_dice { 4 } else { 1 }, least_gain);
            world.things.push(Thing { kind, cells: (cell..=cell + usize::from(is_wide)).collect() });
        }
        world.wanted = self.0.usize(..world.things.len());
        world
    }

    /// Rooms of one cell, joined mostly as a tree, with doors in the gaps and keys in the rooms.
    fn maze(&mut self) -> World {
        let size = self.pick(&[[1, 5, 7], [1, 3, 11]]);
        let mut world = self.bare(size, true, false);
        let ([_, rows, columns], mut rooms) = (size, vec![0]);
        world.ground[1..].fill(Ground::Wall);
        for _ in 0..300 {
            let (from, [down, right]) = (self.pick(&rooms), self.pick(&[[0, 1], [1, 0], [0, -1], [-1, 0]]));
            let row = (from / columns).checked_add_signed(2 * down).filter(|&row| row < rows);
            let column = (from % columns).checked_add_signed(2 * right).filter(|&column| column < columns);
            let Some(room) = row.zip(column).map(|(row, column)| row * columns + column) else { continue };
            let (gap, is_new) = (from.midpoint(room), !rooms.contains(&room));
            if world.ground[gap] == Ground::Floor || !(is_new || self.one_in(150)) {
                continue;
            }
            (world.ground[gap], world.ground[room]) = (Ground::Floor, Ground::Floor);
            rooms.extend(is_new.then_some(room));
            let colour = self.colour();
            let key = if self.one_in(4) { self.kind([1, 0, 0, 6, 0, 0], 1, 0) } else { Kind::Key(colour) };
            let things = [(Kind::Door(colour), gap, !self.one_in(4)), (key, room, is_new && !self.one_in(3))];
            for (kind, cell, _) in things.into_iter().filter(|&(.., is_there)| is_there) {
                world.things.extend((world.things.len() < 17).then(|| Thing { kind, cells: vec![cell] }));
            }
        }
        (world.goal, world.cap) = (self.pick(&rooms), Cap::None);
        world.start_keys = [0; 3].map(|_| self.0.i64(0..4));
        world.wanted = self.0.usize(..world.things.len().max(1));
        world
    }
}

pub fn world(seed: u64, is_four_way: bool, has_dice: bool) -> World {
    Dice(fastrand::Rng::with_seed(seed)).world(is_four_way, has_dice)
}

pub fn maze(seed: u64) -> World {
    Dice(fastrand::Rng::with_seed(seed)).maze()
}
