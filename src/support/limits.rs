//! The largest input of each sort. Readers refuse anything past these, so solvers may rely on them.
//!
//! `docs/reference/limits.md` states the same figures.

/// One amount: damage, healing, a die's faces, a number of units, a boost.
pub const AMOUNT: i64 = 1_000_000_000;
/// One amount of a grid's resource: a cost, a rate, a starting stock.
pub const QUANTITY: i64 = 1_000_000_000_000_000;
/// A grant: `energy`, `health`, `target`; also `max_health` and the `cap` of a resource whose amounts are all whole.
pub const GRANT: i64 = 1_000_000_000_000_000_000;
/// Lives in an energy level.
pub const LIVES: i64 = 1_000_000_000;
/// Encounters in an energy level, after `times` is expanded.
pub const ENCOUNTERS: usize = 20_000_000;
/// Dice in one roll.
pub const DICE: u32 = 100;
/// Sums of a roll in which dice explode or are left out.
pub const UNEVEN_SUMS: i64 = 10_000;
/// A mode's percentage.
pub const PERCENT: u32 = 10_000;
/// Cells in a map.
pub const CELLS: usize = 100_000_000;
/// A grid's horizon, and a component's `delay`.
pub const HORIZON: u32 = 10_000;
/// Components in a grid, and resources in a grid.
pub const GRID_PARTS: usize = 32;
/// The horizon, and the components, of a grid in which nothing is consumed.
pub const IDLE_HORIZON: u32 = 1_000_000;
pub const IDLE_COMPONENTS: usize = 256;
/// The horizons of one grid, added up. Every horizon from 1 to [`HORIZON`] fits.
pub const ALL_HORIZONS: u64 = 51_000_000;
/// The `max` of a component whose boost has decimals. Its exact power has digits for every unit.
pub const DECIMAL_BOOSTERS: i64 = 1_000;
/// A grid's `activations_per_minute`.
pub const ACTIVATIONS: u32 = 1_000;
/// Units of one component with a `cost_growth` that the horizon, its `max` and 64 bits leave room to buy.
pub const RISING_COSTS: usize = 100_000;
/// Characters in a grid's `tick`.
pub const TICK: usize = 30;
/// Combinations of `--set` values.
pub const COMBINATIONS: usize = 100_000;
/// Things in one file of which each is `like` the next.
pub const LIKE_CHAIN: usize = 100;
/// Bytes in one input file, and in one layer after it is inflated.
pub const FILE_BYTES: u64 = 2 << 30;
/// Bytes in a workbook once it is unpacked, and in the text of its cells.
pub const WORKBOOK_BYTES: u64 = 128 << 20;
/// Cells from `A1` to the last row and column that hold anything: in one sheet of an `.xlsx`, or in all of another workbook.
pub const WORKBOOK_CELLS: u64 = 5_000_000;
/// Values that the anchors and aliases of a YAML file repeat. A long text counts as several.
pub const YAML_REPEATS: usize = 1_000_000;
/// Lists and tables inside one another in YAML.
pub const YAML_DEPTH: usize = 80;
/// Lives × energy × encounters, for a win chance.
pub const CHANCE_SIZE: u64 = 2_000_000_000;
/// Lives × encounters, for a win chance that each further life still raises.
pub const CHANCE_STEPS: usize = 30_000_000;
/// Energy, for a win chance: its tables take up to 24 bytes a point.
pub const CHANCE_ENERGY: i64 = 250_000_000;
/// Lives × energy × the outcomes of all rolls that must be listed one by one, for a win chance.
pub const CHANCE_OUTCOMES: u64 = 50_000_000_000;
/// Outcomes listed for the distinct rolls of one level, for a win chance.
pub const ROLL_OUTCOMES: usize = 20_000_000;
/// Lives × required energy × encounters, for a search or a chart over grants, which takes dozens of win chances.
pub const CHANCE_SEARCH: u64 = 200_000_000;
/// Characters in a formula, and brackets or calls inside one another.
pub const FORMULA_LENGTH: usize = 2_000;
pub const FORMULA_DEPTH: usize = 40;
/// The exponent of a power, on either side of 0.
pub const EXPONENT: i64 = 1_000_000;
/// Values that a formula, or any part of it, can take.
pub const FORMULA_OUTCOMES: usize = 200_000;
/// Pairs of values combined in working out one fighter's turn.
pub const FORMULA_WORK: usize = 30_000_000;
/// An enemy's `hp`, after a mode has scaled it.
pub const HP: i64 = 1_000_000;
/// Strikes in one turn.
pub const STRIKES: i64 = 1_000;
/// Rounds that it may take to kill one enemy, but for a negligible chance.
pub const ROUNDS: i64 = 1_000_000;
/// Enemies in a group, and heroes in a party.
pub const GROUP: usize = 32;
/// Flasks that a hero carries.
pub const FLASKS: i64 = 100;
/// Lives × flasks × encounters.
pub const FLASK_CHOICES: usize = 20_000_000;
/// Energy, for the win chance of a level with fights, flasks, `one_of` or a `confidence`; and the width of a roll there.
pub const FIGHT_ENERGY: i64 = 1_000_000;
/// Multiplications in one win chance of such a level.
pub const FIGHT_WORK: u64 = 60_000_000_000;
/// Lives × flasks × encounters × energy, for where its runs end and when to drink.
pub const FIGHT_STATES: u64 = 30_000_000;
/// The time limit for one result.
pub const TIME: std::time::Duration = std::time::Duration::from_secs(1_000_000_000);
/// Multiplications, or their like in time, and table entries, for the win chance of a dungeon's best player.
pub const DUNGEON_WORK: u64 = 6_000_000_000;
pub const DUNGEON_ENTRIES: usize = 40_000_000;
/// Floors in a dungeon.
pub const FLOORS: usize = 1_000;
/// Keys of one colour in hand at the start, or in one cell, door, drop or offer.
pub const KEYS: i64 = 1_000_000;
/// Keys of one colour that a whole dungeon can give, and that all its doors take.
pub const ALL_KEYS: u64 = 500_000_000;
/// Offers in one shop.
pub const OFFERS: usize = 100;
/// Purchases that a hero could make at one shop.
pub const PURCHASES: usize = 10_000;
/// Kinds of enemy × the sums that gains can add to the stats that one part of a fight reads.
pub const STRENGTHS: usize = 50_000;
/// Rounds of one fight, and actions before one encounter, after which a sampled run of a battle is cut off.
pub const SAMPLED_ROUNDS: u32 = 1_000;
pub const SAMPLED_PREPARATIONS: usize = 10_000;
/// Rough nanoseconds, and bytes, for solving a battle exactly. Past either, it is sampled.
pub const EXACT_BATTLE_WORK: u64 = 8_000_000_000;
pub const EXACT_BATTLE_BYTES: usize = 500 << 20;
/// Encounters in a battle, after `times` is expanded.
pub const BATTLE_ENCOUNTERS: usize = 10_000;
/// What can come into play in one battle: kinds of hero and enemy, actions, conditions, pools and supplies.
pub const FIGHTERS: usize = 1_000;
pub const ACTIONS: usize = 1_000;
pub const CONDITIONS: usize = 128;
pub const POOLS: usize = 32;
pub const SUPPLIES: usize = 128;
/// Rules in one fighter's `tactics`.
pub const TACTICS: usize = 1_000;
/// Actions in a turn beyond the first. More count as this many.
pub const EXTRA_ACTIONS: i64 = 100;
/// Stacks of one condition. Each counts towards the limit on conditions.
pub const STACKS: usize = 32;
/// Actions in one `then`.
pub const FOLLOWERS: usize = 32;
/// Actions in a chain, each `like` the next.
pub const LIKES: usize = 100;
/// Values in a list by rank, in a battle.
pub const RANKS: usize = 1_000;
/// The runs that measure a sampled chance.
pub const RUNS: u32 = 1_000_000_000;
