//! Both solvers against a brute force that knows only the plain rules.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use proptest::prelude::*;

use super::chance::novice::Novice;
use super::moves::Direction;
use super::rules::{self, Hero};
use super::{
    Action, Aim, Cell, Dungeon, Feature, Heading, Map, MaxHealth, Moves, Offer, Path, PriceList, Solution,
    SolvedDungeon,
};
use crate::formula::Dice;
use crate::hero::{Effect, Scaling};
use crate::result::confidence::Confidence;
use crate::result::odds::{Basis, NoChance, Odds};
use crate::result::outcome::{Bypass, Outcome, SoftLock};
use crate::support::budget::{Budget, Cancel, Standing, Stopped};

fn solve(dungeon: &Dungeon) -> Solution {
    super::solution::solve(dungeon, &Budget::new(Duration::from_hours(1)))
}

const ALL_MOVES: [Direction; 6] =
    [Direction::Up, Direction::Down, Direction::Left, Direction::Right, Direction::Buy(1), Direction::Buy(2)];

/// Every hero that some play with `health` gives.
fn all_heroes(dungeon: &Dungeon, health: i64) -> impl Iterator<Item = Hero> {
    let mut heroes = Vec::from_iter(Hero::start(dungeon, health).map(|(hero, _)| hero));
    let mut seen = HashSet::new();
    std::iter::from_fn(move || {
        let hero = heroes.pop()?;
        for direction in ALL_MOVES {
            let mut next = hero.clone();
            if next.walk(dungeon, direction).is_ok() && seen.insert(next.clone()) {
                heroes.push(next);
            }
        }
        Some(hero)
    })
}

/// Whether any play wins with `health`.
pub fn can_win(dungeon: &Dungeon, health: i64) -> bool {
    all_heroes(dungeon, health).any(|hero| dungeon.is_goal(hero.cell) && hero.health > 0)
}

/// The most health that any play leaves of `health`, or 0.
pub fn most_left(dungeon: &Dungeon, health: i64) -> i64 {
    all_heroes(dungeon, health).filter(|hero| dungeon.is_goal(hero.cell)).fold(0, |most, hero| most.max(hero.health))
}

pub fn path_wins(dungeon: &Dungeon, health: i64, path: &Path) -> bool {
    let (steps, illegal) = rules::play(dungeon, health, rules::directions(dungeon, path));
    illegal.is_none()
        && steps.iter().map(|step| step.cell).eq(path.iter().copied())
        && steps.last().is_some_and(|step| dungeon.is_goal(step.cell) && step.health > 0)
}

fn assert_solved(dungeon: &Dungeon) {
    let most = if let MaxHealth::Fixed(cap) = dungeon.max_health { cap } else { 1_000_000 };
    match solve(dungeon) {
        Solution::Found { health, bound, path } => {
            assert!(health == bound && (1..=most).contains(&health), "{health}, bound {bound}");
            assert!(path_wins(dungeon, health, &path), "{path:?} loses with {health}");
            assert!(health == 1 || !can_win(dungeon, health - 1), "less than {health} wins");
        }
        Solution::Impossible(why) | Solution::Capped { why, .. } => assert!(!can_win(dungeon, most), "{why}"),
        other => panic!("{other:?}"),
    }
}

fn dungeon_of(map: Map, moves: Moves, max_health: MaxHealth) -> Dungeon {
    Dungeon { max_health, ..Dungeon::new(Arc::new(map), moves) }
}

/// From the top left to the bottom right: `1` to `9` hurt, `a` to `i` heal 1 to 9, `k` is a red key and `D` its door.
fn drawn(picture: &[&str], moves: Moves, max_health: MaxHealth) -> Dungeon {
    let cells = picture.concat().into_bytes().into_iter().map(|symbol| match symbol {
        b'#' => Cell::Wall,
        b'1'..=b'9' => Cell::Amount(-i32::from(symbol - b'0')),
        b'a'..=b'i' => Cell::Amount(i32::from(symbol - b'a') + 1),
        b'k' => Cell::Feature(0),
        b'D' => Cell::Feature(1),
        _ => Cell::Amount(0),
    });
    let features = [Action::Key("red".into()), Action::Door("red".into())].map(|action| feature(action, false));
    let map = Map { features: features.into(), ..Map::plain(picture[0].len(), cells.map(Cell::pack).collect()) };
    dungeon_of(map, moves, max_health)
}

fn feature(action: Action, is_one_object: bool) -> Feature {
    Feature { is_one_object, ..Feature::new("thing", action) }
}

fn why_impossible(picture: &[&str], moves: Moves, max_health: MaxHealth) -> String {
    match solve(&drawn(picture, moves, max_health)) {
        Solution::Impossible(why) | Solution::Capped { why, .. } => why,
        other => panic!("{other:?}"),
    }
}

#[test]
fn the_princess_is_reached_with_7() {
    let map = Map::plain(3, vec![-2, -3, 3, -5, -10, 1, 10, 30, -5]);
    let solution = solve(&dungeon_of(map, Moves::RightDown, MaxHealth::Unlimited));
    assert_eq!(solution, Solution::Found { health: 7, bound: 7, path: vec![0, 1, 2, 5, 8].into() });
}

#[test]
fn a_potion_waits_until_there_is_room_for_it() {
    let solution = solve(&drawn(&[".55.", "e##."], Moves::FourWay, MaxHealth::Start));
    assert_eq!(solution, Solution::Found { health: 6, bound: 6, path: vec![0, 1, 0, 4, 0, 1, 2, 3, 7].into() });
}

#[test]
fn potions_and_keys_that_are_not_needed_are_left() {
    let solution = solve(&drawn(&["5..a", "#.#k", "#.##", "i.3."], Moves::FourWay, MaxHealth::Unlimited));
    assert_eq!(solution, Solution::Found { health: 6, bound: 6, path: vec![0, 1, 5, 9, 13, 12, 13, 14, 15].into() });
}

#[test]
fn the_way_on_from_a_key_is_the_shortest() {
    let solution = solve(&drawn(&[".....", ".....", "k....", "####D", "####."], Moves::FourWay, MaxHealth::Unlimited));
    assert_eq!(solution, Solution::Found { health: 1, bound: 1, path: vec![0, 5, 10, 11, 12, 13, 14, 19, 24].into() });
}

#[test]
fn an_impossible_dungeon_says_why() {
    for moves in [Moves::RightDown, Moves::FourWay] {
        assert!(why_impossible(&[".#", "#."], moves, MaxHealth::Fixed(5)).contains("[1, 1] is walled off"));
        assert!(why_impossible(&[".4i44."], moves, MaxHealth::Fixed(8)).ends_with("of 8: it takes 9"));
    }
    let why = |picture| why_impossible(picture, Moves::FourWay, MaxHealth::Unlimited);
    assert_eq!(why(&[".Dk."]), "the red door at [0, 1] bars the way, and no key for it can be reached");
    assert!(why(&[".kDD."]).ends_with("no key left for the red door at [0, 3]"));
}

/// A map of numbers from -9 to 2, far too hard to finish.
fn grim(side: usize, moves: Moves, max_health: MaxHealth) -> Dungeon {
    let mut seed = 1_u64;
    let cells = std::iter::repeat_with(|| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        ((seed >> 33) % 12) as i32 - 9
    });
    dungeon_of(Map::plain(side, cells.take(side * side).collect()), moves, max_health)
}

#[test]
fn a_search_without_time_still_gives_a_path_and_reports_it() {
    for moves in [Moves::RightDown, Moves::FourWay] {
        let dungeon = grim(60, moves, MaxHealth::Start);
        let reported = Mutex::new(Vec::new());
        let observer = |standing: Standing| {
            if let Standing::Searching { best, .. } = standing {
                reported.lock().unwrap().push(best);
            }
        };
        let solution = super::solution::solve(&dungeon, &Budget::new(Duration::ZERO).observed_by(&observer));
        let Solution::Found { health, bound, path } = solution else { panic!("{solution:?}") };
        assert!(bound <= health && path_wins(&dungeon, health, &path));
        assert!(moves == Moves::RightDown || reported.lock().unwrap().contains(&Some(health)));
    }
}

#[test]
fn objects_too_tangled_to_follow_give_a_path_and_a_bound() {
    let cells = (0..100 * 100).map(|cell| Cell::Feature(cell * 7 % 61).pack()).collect();
    let features = vec![feature(Action::Effect(Effect::Damage(Dice::fixed(1))), true); 61];
    let dungeon = dungeon_of(Map { features, ..Map::plain(100, cells) }, Moves::RightDown, MaxHealth::Unlimited);
    let solution = super::solution::solve(&dungeon, &Budget::new(Duration::ZERO));
    assert!(matches!(solution, Solution::Found { health, bound: 1, path } if path_wins(&dungeon, health, &path)));
}

fn with_cancelled_budget<T>(work: impl FnOnce(&Budget) -> T) -> T {
    let cancel = Cancel::new();
    cancel.cancel();
    work(&Budget::unlimited().with_cancel(&cancel))
}

/// A corridor of traps with wide dice.
fn corridor_of_traps(confidence: f64) -> Dungeon {
    let features = vec![feature(Action::Effect(Effect::Damage(Dice::die(20_000))), false)];
    let map = Map { features, ..Map::plain(12, vec![Cell::Feature(0).pack(); 12]) };
    Dungeon { confidence: Confidence(confidence), ..dungeon_of(map, Moves::FourWay, MaxHealth::Unlimited) }
}

#[test]
fn chances_that_are_stopped_are_worked_out_when_they_are_asked_for_again() {
    let solved = SolvedDungeon::solve(corridor_of_traps(1.0), &Budget::unlimited());
    // Twelve dice add up to less than their mean just under half the time.
    let mean = 120_006;
    with_cancelled_budget(|budget| {
        assert_eq!(solved.chance(mean, budget), Err(NoChance::Stopped));
        assert_eq!(solved.novice_chance(mean, budget), Err(Stopped));
    });
    // The default limit binds none of this work.
    let budget = &Budget::new(Duration::ZERO);
    let best = solved.chance(mean, budget).unwrap();
    assert!(best.basis == Basis::Exact && (0.499..0.5).contains(&best.value), "{best:?}");
    assert!((solved.novice_chance(mean, budget).unwrap().unwrap().value - 0.5).abs() < 0.02);
}

#[test]
fn a_gamble_that_is_stopped_keeps_its_bound_and_does_not_blame_the_levels_size() {
    // The dice add up to 120,006 at the median.
    let mut solved = with_cancelled_budget(|budget| SolvedDungeon::solve(corridor_of_traps(0.5), budget));
    assert!(matches!(solved.solution, Solution::Unknown { bound: 1..=120_007 }), "{:?}", solved.solution);
    assert_eq!(solved.basis(), Basis::Exact);

    solved.solution = Solution::Found { health: 120_007, bound: 120_007, path: (0..12).collect::<Vec<_>>().into() };
    assert_eq!(with_cancelled_budget(|budget| solved.bottleneck(budget)), Err(Stopped));
}

#[test]
fn questions_about_doors_can_be_stopped() {
    let floor = ".".repeat(400);
    let mut picture = vec![floor.as_str(); 400];
    let wall = format!("D#{}D", "#".repeat(397));
    let rooms = format!(".#{}", ".".repeat(398));
    let hall = format!("k{}", ".".repeat(399));
    picture.extend([hall.as_str(), &wall, &rooms]);
    let solved = SolvedDungeon::solve(drawn(&picture, Moves::FourWay, MaxHealth::Unlimited), &Budget::unlimited());
    with_cancelled_budget(|budget| {
        assert_eq!(solved.soft_lock(budget), Err(Stopped));
        assert!(solved.stranding(budget).is_err() && solved.out_of_reach(budget).is_err());
        assert!(matches!(solved.bypass("nothing", budget), Bypass::Unknown));
    });
    assert_eq!(solved.soft_lock(&Budget::new(Duration::ZERO)), Ok(Some(SoftLock::Yes)));
}

fn any_max_health() -> impl Strategy<Value = MaxHealth> {
    prop_oneof![Just(MaxHealth::Unlimited), Just(MaxHealth::Start), (1..25_i64).prop_map(MaxHealth::Fixed)]
}

fn any_feature(moves: Moves) -> impl Strategy<Value = Feature> {
    let locks = if moves == Moves::FourWay { 4 } else { 0 };
    (0..3 + locks, 1..9_u32, prop::bool::weighted(0.8), any::<bool>()).prop_map(
        |(kind, size, is_red, is_one_object)| {
            let colour = if is_red { "red" } else { "blue" }.to_owned();
            let action = match kind {
                0 => Action::Effect(Effect::Damage(Dice::die(size))),
                1 => Action::Effect(Effect::Heal(Dice::die(size))),
                2 => Action::Effect(Effect::Heal(Dice::fixed(size.into()))),
                3 | 4 => Action::Key(colour),
                _ => Action::Door(colour),
            };
            feature(action, is_one_object)
        },
    )
}

/// Every rule mixed in, in shares that differ from map to map. Objects are scattered in any shape.
pub fn any_dungeon(moves: Moves, rows: usize, columns: usize) -> impl Strategy<Value = Dungeon> {
    let shares = (1..4_u32, 1..6_u32, 1..8_u32, 1..5_u32, 0..6_u32);
    let map = (1..=rows, 1..=columns, any::<bool>(), shares).prop_flat_map(move |(height, width, is_full, shares)| {
        let (rows, columns) = if is_full { (rows, columns) } else { (height, width) };
        let cell = prop_oneof![
            shares.0 => Just(Cell::Wall),
            shares.1 => Just(Cell::Amount(0)),
            shares.2 => (-9..0).prop_map(Cell::Amount),
            shares.3 => (1..12).prop_map(Cell::Amount),
            shares.4 => (0..5_usize).prop_map(Cell::Feature),
        ];
        let cells = prop::collection::vec(cell.prop_map(Cell::pack), rows * columns);
        (cells, prop::collection::vec(any_feature(moves), 5))
            .prop_map(move |(cells, features)| Map { features, ..Map::plain(columns, cells) })
    });
    let scaling = prop_oneof![3 => Just((100, 100)), 1 => (0..200_u32, 0..200_u32)];
    let ends = prop::option::weighted(0.3, any::<[prop::sample::Index; 2]>());
    (map, ends, any_max_health(), scaling).prop_map(move |(mut map, ends, max_health, (damage, heal))| {
        let count = map.cells.len();
        let [start, goal] = ends.map_or([0, count - 1], |ends| ends.map(|end| end.index(count)));
        for end in [start, goal] {
            if map.cell(end) == Cell::Wall {
                map.cells[end] = 0;
            }
        }
        Dungeon { start, goals: vec![goal], scaling: Scaling { damage, heal }, ..dungeon_of(map, moves, max_health) }
    })
}

/// A dungeon with more things on some of the cells that act.
pub fn with_stacks(dungeon: impl Strategy<Value = Dungeon>) -> impl Strategy<Value = Dungeon> {
    let thing = prop_oneof![
        (-9..0).prop_map(Cell::Amount),
        (1..12).prop_map(Cell::Amount),
        (0..5_usize).prop_map(Cell::Feature)
    ];
    (dungeon, prop::collection::vec((any::<prop::sample::Index>(), thing), 1..12)).prop_map(|(mut dungeon, things)| {
        let map = Arc::make_mut(&mut dungeon.map);
        for (place, thing) in things {
            let cell = place.index(map.cells.len());
            if map.actor(cell).is_some() && map.contents(cell).all(|content| content != thing) {
                map.stacked.entry(cell).or_default().push(thing);
            }
        }
        dungeon
    })
}

/// A four-way dungeon with some of these: one-way floor, which may lie under things; more goals; counted keys, doors
/// and drops; and a shop, which may be one object of many cells.
pub fn with_tower_rules(dungeon: impl Strategy<Value = Dungeon>) -> impl Strategy<Value = Dungeon> {
    (dungeon, any::<u64>()).prop_map(|(mut dungeon, seed)| {
        let mut random = fastrand::Rng::with_seed(seed);
        let map = Arc::make_mut(&mut dungeon.map);
        let open: Vec<usize> = (0..map.cells.len()).filter(|&cell| map.cell(cell) != Cell::Wall).collect();
        for _ in 0..random.usize(..4) {
            let heading =
                [Heading::Right, Heading::Down, Heading::Right, Heading::Left, Heading::Up][random.usize(..5)];
            map.one_ways.insert(open[random.usize(..open.len())], heading);
        }
        if random.u8(..4) == 0 {
            dungeon.goals.push(open[random.usize(..open.len())]);
            dungeon.goals.sort_unstable();
            dungeon.goals.dedup();
        }
        for feature in &mut map.features {
            if feature.action.is_lock() {
                feature.count = random.u32(1..=2);
            } else if feature.action.is_enemy() && random.bool() {
                feature.drops = vec![("red".to_owned(), random.u32(1..=2)), ("blue".to_owned(), 1)];
            }
        }
        dungeon.start_keys.insert("red".to_owned(), random.u32(..4));
        if random.bool() {
            let wares = [Action::fixed(random.i64(1..8)), Action::Key("blue".to_owned())];
            let offer = |ware| Offer {
                cost: vec![("red".to_owned(), String::new())],
                ware: feature(ware, false),
                max: Some(2),
            };
            let shop = map.features.len();
            map.features.push(feature(Action::Shop(wares.map(offer).into()), random.bool()));
            map.stock_shops();
            for _ in 0..random.usize(1..=2) {
                map.cells[open[random.usize(..open.len())]] = Cell::Feature(shop).pack();
            }
            let mut prices = || PriceList { amounts: (0..4).map(|_| vec![random.u32(1..=2)]).collect(), most: 2 };
            dungeon.prices = Arc::new([(shop, vec![prices(), prices()])].into());
        }
        dungeon
    })
}

proptest! {
    #![proptest_config(crate::testing::seeded(600))]

    #[test]
    fn towers_with_stacks_agree_with_every_play(
        dungeon in with_tower_rules(with_stacks(any_dungeon(Moves::FourWay, 3, 3))),
        health in 1..20_i64,
    ) {
        assert_solved(&dungeon);
        let health = health.min(dungeon.highest_health());
        match solve(&dungeon.with_aim(Aim::MostLeft(health))) {
            Solution::Found { health: left, bound, path } => {
                prop_assert!(left == bound && path_wins(&dungeon, health, &path));
                prop_assert_eq!(left, most_left(&dungeon, health));
            }
            Solution::Impossible(why) => prop_assert!(!can_win(&dungeon, health), "{}", why),
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn soft_locks_in_towers_with_stacks_agree_with_every_play(
        dungeon in with_tower_rules(with_stacks(any_dungeon(Moves::FourWay, 2, 4))),
    ) {
        let unhurt = dungeon.unhurt();
        let mut open: Vec<Hero> = all_heroes(&unhurt, 1).collect();
        let mut hopeful: HashSet<Hero> = open.extract_if(.., |hero| dungeon.is_goal(hero.cell)).collect();
        if hopeful.is_empty() {
            return Ok(());
        }
        loop {
            let has_a_way = |hero: &mut Hero| ALL_MOVES.iter().any(|&direction| {
                let mut next = hero.clone();
                next.walk(&unhurt, direction).is_ok() && hopeful.contains(&next)
            });
            let more: Vec<Hero> = open.extract_if(.., has_a_way).collect();
            if more.is_empty() {
                break;
            }
            hopeful.extend(more);
        }
        let expected = if open.is_empty() { SoftLock::No } else { SoftLock::Yes };
        prop_assert_eq!(super::locks::soft_lock(&dungeon, &Budget::unlimited()), Ok(expected));
        let choices = super::locks::fatal_order(&dungeon, &Budget::unlimited()).unwrap().unwrap_or_default();
        prop_assert_eq!(choices.is_empty(), open.is_empty(), "a soft-lock names its fatal choice");
    }

    #[test]
    fn the_health_left_under_right_down_moves_agrees_with_every_path(
        dungeon in with_stacks(any_dungeon(Moves::RightDown, 4, 4)),
        health in 1..25_i64,
    ) {
        let mut dungeon = dungeon;
        for feature in &mut Arc::make_mut(&mut dungeon.map).features {
            feature.is_one_object = false;
        }
        let health = health.min(dungeon.highest_health());
        prop_assert_eq!(super::right_down::most_left(&dungeon, health), Some(most_left(&dungeon, health)));
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(1500))]

    #[test]
    fn right_down_agrees_with_every_path_through_stacks(dungeon in with_stacks(any_dungeon(Moves::RightDown, 4, 4))) {
        assert_solved(&dungeon);
    }

    #[test]
    fn four_way_agrees_with_every_play_through_stacks(dungeon in with_stacks(any_dungeon(Moves::FourWay, 3, 4))) {
        assert_solved(&dungeon);
    }

    #[test]
    fn right_down_agrees_with_every_path(dungeon in any_dungeon(Moves::RightDown, 6, 6)) {
        assert_solved(&dungeon);
    }

    #[test]
    fn four_way_agrees_with_every_play(dungeon in any_dungeon(Moves::FourWay, 4, 4)) {
        assert_solved(&dungeon);
    }

    #[test]
    fn four_way_agrees_with_every_play_in_corridors(dungeon in any_dungeon(Moves::FourWay, 2, 9)) {
        assert_solved(&dungeon);
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(300))]

    /// A feature in place of each number sends the same map through the plain sweep.
    #[test]
    fn the_fast_sweep_agrees_with_the_plain_one(
        (columns, cells) in (prop_oneof![1..8_usize, 60..70_usize], 16..40_usize, 1..10_u32)
            .prop_flat_map(|(columns, rows, digits)| {
                let most = 10_i32.pow(digits);
                let cell = prop_oneof![300 => -9..12, 100 => -most..=most, 1 => Just(Cell::Wall.pack())];
                (Just(columns), prop::collection::vec(cell, rows * columns))
            }),
        margin in 0..3_usize,
        max_health in any_max_health(),
    ) {
        let numbers = Map::plain(columns, cells);
        let mut things = numbers.clone();
        for packed in &mut things.cells {
            if let Cell::Amount(amount) = Cell::unpack(*packed) {
                *packed = Cell::Feature(things.features.len()).pack();
                things.features.push(feature(Action::fixed(amount.into()), false));
            }
        }
        let start = margin.min(columns - 1);
        let [fast, plain] =
            [numbers, things].map(|map| solve(&Dungeon { start, ..dungeon_of(map, Moves::RightDown, max_health) }));
        prop_assert_eq!(fast, plain);
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(1))]

    #[test]
    fn the_sampled_novice_is_within_its_margin_nineteen_times_in_twenty(
        dungeons in prop::collection::vec((with_stacks(any_dungeon(Moves::FourWay, 4, 4)), 5..20_i64), 500),
    ) {
        let (mut open, mut missed) = (0, 0);
        for (dungeon, health) in dungeons {
            let health = health.min(dungeon.highest_health());
            let [exact, sampled] =
                [u64::MAX, 0].map(|work| Novice::with_exact_work(&dungeon, health, work, &Budget::unlimited()).unwrap());
            let error = (exact.wins - sampled.wins).abs();
            prop_assert!(exact.margin == 0.0 && sampled.margin <= 0.01 && error < 0.02, "{exact:?} {sampled:?}");
            open += usize::from(exact.wins > 0.0 && exact.wins < 1.0);
            missed += usize::from(error > sampled.margin);
        }
        prop_assert!(open >= 40 && missed * 20 <= open, "{missed} of {open}");
    }
}
