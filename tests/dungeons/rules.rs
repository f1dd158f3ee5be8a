//! The rules of a dungeon, with nothing clever: every choice and every face of every die is tried.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::world::{Cap, Ground, Kind, Roll, Stats, Strike, World};

/// A bit for each thing that has acted.
pub type Acted = u32;
/// Numbers, each with its chance.
type Chances = BTreeMap<i64, f64>;

/// More damage than any hero in these tests survives.
const FATAL: i64 = 150;

impl World {
    pub fn neighbours(&self, cell: usize) -> Vec<usize> {
        let [_, rows, columns] = self.size;
        let place = |cell: usize| (cell / (rows * columns), cell / columns % rows, cell % columns);
        let is_next = |&other: &usize| {
            let ((floor, row, column), (to_floor, to_row, to_column)) = (place(cell), place(other));
            let is_beside = floor == to_floor && row.abs_diff(to_row) + column.abs_diff(to_column) == 1;
            match (self.ground[cell], self.ground[other]) {
                (_, Ground::Wall) => false,
                (Ground::Portal, Ground::Portal) => other != cell,
                (Ground::Up, Ground::Down) if to_floor == floor + 1 => true,
                (Ground::Down, Ground::Up) if floor == to_floor + 1 => true,
                _ => is_beside && (self.is_four_way || other > cell),
            }
        };
        (0..self.ground.len()).filter(is_next).collect()
    }

    pub fn fresh(&self, cell: usize, acted: Acted) -> Vec<usize> {
        self.things_in(cell).filter(|thing| acted >> thing & 1 == 0).collect()
    }

    pub fn after(&self, cell: usize, acted: Acted) -> Acted {
        self.things_in(cell).fold(acted, |acted, thing| acted | 1 << thing)
    }

    fn kinds(&self, acted: Acted) -> impl Iterator<Item = Kind> {
        self.things.iter().enumerate().filter(move |(index, _)| acted >> index & 1 == 1).map(|(_, thing)| thing.kind)
    }

    fn has_key(&self, colour: usize, acted: Acted) -> bool {
        let keys = self.kinds(acted).map(|kind| match kind {
            Kind::MasterKey(own) if own == colour => 100,
            Kind::Key(own) | Kind::Trap { drops: Some(own), .. } | Kind::Monster { drops: Some(own), .. } => {
                i64::from(own == colour)
            }
            Kind::Door(own) => -i64::from(own == colour),
            _ => 0,
        });
        self.start_keys[colour] + keys.sum::<i64>() > 0
    }

    pub fn can_unlock(&self, cell: usize, mut acted: Acted) -> bool {
        self.fresh(cell, acted).into_iter().all(|thing| {
            let is_open = !matches!(self.things[thing].kind, Kind::Door(colour) if !self.has_key(colour, acted));
            acted |= 1 << thing;
            is_open
        })
    }

    /// The goal and the cells with something fresh that can be entered next. Before the first step `at` is missing.
    pub fn choices(&self, at: Option<usize>, acted: Acted) -> Vec<usize> {
        let mut seen = at.map_or(vec![self.start], |at| self.neighbours(at));
        let is_stop = |cell: usize| at.is_none() || cell == self.goal || !self.fresh(cell, acted).is_empty();
        let mut next = 0;
        while let Some(&cell) = seen.get(next) {
            let around = if is_stop(cell) { Vec::new() } else { self.neighbours(cell) };
            seen.extend(around.into_iter().filter(|cell| !seen.contains(cell)).collect::<Vec<_>>());
            next += 1;
        }
        seen.into_iter().filter(|&cell| is_stop(cell) && self.can_unlock(cell, acted)).collect()
    }

    /// Where a hero who has entered `cell` may as well stand: under four-way moves they can walk back.
    fn stand(&self, cell: usize) -> usize {
        if self.is_four_way { self.start } else { cell }
    }

    /// All that can have acted on a hero who cannot be hurt, and whether they are in the goal.
    pub fn unhurt(&self, at: Option<usize>, acted: Acted) -> BTreeSet<(Acted, bool)> {
        let (mut seen, mut stack) = (BTreeSet::new(), vec![(at, acted)]);
        while let Some((at, acted)) = stack.pop() {
            for cell in self.choices(at, acted) {
                let next = (Some(self.stand(cell)), self.after(cell, acted));
                if seen.insert((next, cell == self.goal)) && cell != self.goal {
                    stack.push(next);
                }
            }
        }
        seen.into_iter().map(|((_, acted), is_in_goal)| (acted, is_in_goal)).collect()
    }

    /// Whether such a hero can still reach the goal, under four-way moves.
    pub fn can_finish(&self, acted: Acted, known: &mut HashMap<Acted, bool>) -> bool {
        if let Some(&can) = known.get(&acted) {
            return can;
        }
        let choices = self.choices(Some(self.start), acted);
        let can = choices.into_iter().any(|cell| cell == self.goal || self.can_finish(self.after(cell, acted), known));
        *known.entry(acted).or_insert(can)
    }

    pub fn has_door(&self, cell: usize, acted: Acted) -> bool {
        self.fresh(cell, acted).into_iter().any(|thing| matches!(self.things[thing].kind, Kind::Door(_)))
    }

    fn strike(&self, striker: Stats, target: Stats) -> Vec<(i64, f64)> {
        let plain = striker.attack - target.defence;
        let outcomes = match self.strike {
            Strike::Plain => vec![(plain, 1.0)],
            Strike::PlusD2 => vec![(plain + 1, 0.5), (plain + 2, 0.5)],
            Strike::MissesOneInThree => vec![(0, 1.0 / 3.0), (plain, 2.0 / 3.0)],
        };
        outcomes.into_iter().map(|(damage, chance)| (damage.max(0), chance)).collect()
    }

    /// The damage that the hero takes, strike by strike.
    fn fight(&self, hero: Stats, hp: i64, enemy: Stats) -> Chances {
        if self.strike(hero, enemy).iter().all(|&(damage, _)| damage == 0) {
            return [(FATAL, 1.0)].into();
        }
        let (mut ended, mut going) = (Chances::new(), BTreeMap::from([((hp, 0), 1.0)]));
        let mut is_heros_turn = !self.is_race || hero.attack >= enemy.attack;
        while going.values().sum::<f64>() > 1e-16 {
            for ((hp, taken), chance) in std::mem::take(&mut going) {
                for (damage, share) in if is_heros_turn { self.strike(hero, enemy) } else { self.strike(enemy, hero) } {
                    let next = if is_heros_turn { (hp - damage, taken) } else { (hp, FATAL.min(taken + damage)) };
                    *if next.0 > 0 { going.entry(next).or_default() } else { ended.entry(taken).or_default() } +=
                        chance * share;
                }
            }
            is_heros_turn = !is_heros_turn;
        }
        ended
    }
}

/// The games that start with one health.
pub struct Games<'a> {
    world: &'a World,
    health: i64,
    fights: HashMap<(usize, i64, i64), Chances>,
    best: HashMap<(Option<usize>, Acted, i64), f64>,
    novice: HashMap<(Acted, i64), f64>,
}

impl<'a> Games<'a> {
    pub fn new(world: &'a World, health: i64) -> Self {
        Self { world, health, fights: HashMap::new(), best: HashMap::new(), novice: HashMap::new() }
    }

    fn damages(&mut self, thing: usize, acted: Acted) -> Chances {
        let world = self.world;
        let roll =
            |Roll { faces, bonus }, sign: i64| (1..=faces).map(move |face| (sign * (face + bonus), 1.0 / faces as f64));
        match world.things[thing].kind {
            Kind::Trap { damage, .. } => roll(damage, 1).collect(),
            Kind::Potion(heal) => roll(heal, -1).collect(),
            Kind::Monster { hp, stats, .. } => {
                let hero = world.kinds(acted).fold(world.hero, |hero, kind| match kind {
                    Kind::Gem(gem) => Stats { attack: hero.attack + gem.attack, defence: hero.defence + gem.defence },
                    _ => hero,
                });
                let fight = self.fights.entry((thing, hero.attack, hero.defence));
                fight.or_insert_with(|| world.fight(hero, hp, stats)).clone()
            }
            _ => [(0, 1.0)].into(),
        }
    }

    /// The health after entering a cell. 0 is death.
    fn enter(&mut self, cell: usize, mut acted: Acted, mut healths: Chances) -> Chances {
        let cap = match self.world.cap {
            Cap::None => i64::MAX,
            Cap::Start => self.health,
            Cap::At(cap) => cap,
        };
        for thing in self.world.fresh(cell, acted) {
            let damages = self.damages(thing, acted);
            for (health, chance) in std::mem::take(&mut healths) {
                for (damage, share) in &damages {
                    let left = if health > 0 && *damage < FATAL { (health - damage).clamp(0, cap) } else { 0 };
                    *healths.entry(left).or_default() += chance * share;
                }
            }
            acted |= 1 << thing;
        }
        healths
    }

    /// The chance that the best player loses.
    pub fn risk(&mut self) -> f64 {
        self.best_from(None, 0, self.health)
    }

    fn best_from(&mut self, at: Option<usize>, acted: Acted, health: i64) -> f64 {
        if let Some(&risk) = self.best.get(&(at, acted, health)) {
            return risk;
        }
        let (world, mut least) = (self.world, 1.0_f64);
        for cell in world.choices(at, acted) {
            let healths = self.enter(cell, acted, [(health, 1.0)].into());
            let risk = |(left, chance): (i64, f64)| match left {
                0 => chance,
                _ if cell == world.goal => 0.0,
                _ => chance * self.best_from(Some(world.stand(cell)), world.after(cell, acted), left),
            };
            least = least.min(healths.into_iter().map(risk).sum());
        }
        *self.best.entry((at, acted, health)).or_insert(least)
    }

    /// The chance to lose on a path, which must be legal and end as it meets the goal.
    pub fn risk_on(&mut self, path: &[usize]) -> f64 {
        let (world, mut acted, mut healths) = (self.world, 0, Chances::from([(self.health, 1.0)]));
        assert_eq!((path[0], path.iter().position(|&cell| cell == world.goal)), (world.start, Some(path.len() - 1)));
        assert!(path.windows(2).all(|step| world.neighbours(step[0]).contains(&step[1])), "{path:?}");
        for &cell in path {
            assert!(world.can_unlock(cell, acted), "{path:?}");
            (healths, acted) = (self.enter(cell, acted, healths), world.after(cell, acted));
        }
        healths.get(&0).copied().unwrap_or(0.0)
    }

    pub fn novice_chance(&mut self) -> f64 {
        self.world.choices(None, 0).first().map_or(0.0, |&start| self.novice_into(start, 0, self.health))
    }

    fn novice_into(&mut self, cell: usize, acted: Acted, health: i64) -> f64 {
        let (world, healths) = (self.world, self.enter(cell, acted, [(health, 1.0)].into()));
        let wins = |(left, chance): (i64, f64)| match left {
            0 => 0.0,
            _ if cell == world.goal => chance,
            _ => chance * self.novice_from(world.after(cell, acted), left),
        };
        healths.into_iter().map(wins).sum()
    }

    fn novice_from(&mut self, acted: Acted, health: i64) -> f64 {
        if let Some(&chance) = self.novice.get(&(acted, health)) {
            return chance;
        }
        let world = self.world;
        let mut choices = world.choices(Some(world.start), acted);
        let is_obstacle =
            |thing: usize| matches!(world.things[thing].kind, Kind::Door(_) | Kind::Trap { .. } | Kind::Monster { .. });
        let is_free = |&&cell: &&usize| cell != world.goal && !world.fresh(cell, acted).into_iter().any(is_obstacle);
        if let Some(&cell) = choices.iter().find(is_free).or(choices.iter().find(|&&cell| cell == world.goal)) {
            choices = vec![cell];
        } else {
            let mut met = BTreeSet::new();
            choices.retain(|&cell| met.insert(world.things_in(cell).collect::<Vec<_>>()));
            choices.retain(|&cell| self.enter(cell, acted, [(health, 1.0)].into()).keys().any(|&left| left > 0));
        }
        let chance = choices.iter().map(|&cell| self.novice_into(cell, acted, health) / choices.len() as f64).sum();
        *self.novice.entry((acted, health)).or_insert(chance)
    }
}
