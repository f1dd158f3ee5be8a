//! Battles that are small enough to work out by hand.

use calibra::{Level, Status};

/// The cat's one blow always kills, and the rat begins.
const DUEL: &str = "\
kind = 'battle'
encounters = ['rat']
combat.first = false
heroes.cat = { hp = 1, damage = 1 }
things.rat.hp = 1
actions.bite.damage = 1
";

#[track_caller]
fn assert_novice_wins(text: &str, chance: f64) {
    let row = Level::from_toml("duel", text).solve().unwrap();
    assert!(row.novice_chance.is_some_and(|found| (found - chance).abs() < 1e-9), "{row:?}");
}

#[test]
fn weights_tactics_and_threat_read_the_stats_of_their_own_action() {
    let weights = "actions.bite.zeal = 3
        actions.doze = { target = 'self', zeal = 1 }
        things.rat.actions = { bite = 'action.zeal', doze = 'action.zeal' }";
    assert_novice_wins(&format!("{DUEL}{weights}"), 0.25);

    let tactics = "actions.bite.zeal = 0.25
        combat.action_defaults.zeal = 1
        things.rat.actions = { bite = 0 }
        things.rat.tactics = [{ use = 'bite', when = 'action.zeal < 1', chance = 'action.zeal' }]";
    assert_novice_wins(&format!("{DUEL}{tactics}"), 0.75);

    // The rat bites the cat or the snail, who can do nothing.
    let threat = "actions.bite.zeal = 3
        combat.action_defaults.zeal = 1
        combat.threat = 'if(b.hp == 1, action.zeal, 1)'
        heroes.snail = { hp = 2, actions = [] }
        things.rat.actions = ['bite']";
    assert_novice_wins(&format!("{DUEL}{threat}"), 0.25);
}

#[test]
fn a_rest_is_one_strike_and_needs_no_stat_for_what_would_follow_it() {
    let level = "kind = 'battle'
        encounters = [{ rest = 'thorns' }]
        heroes.cat = { hp = 2, damage = 1 }
        actions.thorns = { damage = 'd2', strikes = 5, when = false, then = ['bleed'] }
        actions.bleed = { target = 'self', damage = 'a.frailty' }";
    assert_novice_wins(level, 0.5);
}

#[test]
fn a_novice_who_never_wins_leaves_a_battle_exact_where_damage_grows_with_the_round() {
    let level = "kind = 'battle'
        encounters = ['rat']
        combat.first = false
        heroes.cat = { hp = 1, damage = 1, actions = ['attack', 'doze'], tactics = [{ use = 'doze' }] }
        things.rat = { hp = 1, actions = ['bite'] }
        actions.bite = { hit = 'd2 == 1', damage = 'fight.round' }
        actions.doze.target = 'self'";
    let row = Level::from_toml("duel", level).solve().unwrap();
    assert_eq!((row.status, row.win_chance, row.novice_chance), (Status::Optimal, Some(0.5), Some(0.0)), "{row:?}");
}

#[test]
fn the_formulas_that_an_action_sets_off_see_what_it_has_dealt() {
    let level = "kind = 'battle'
        encounters = ['rat']
        heroes.cat = { hp = 1, damage = 1, actions = ['flurry'] }
        actions.flurry = { strikes = 2, damage = 1 }\n";

    // The rat loses each of its turns.
    let count = "things.rat = { hp = 5, damage = 1 }
        actions.stun.inflict.dazed = true
        conditions.dazed = { skips = true, turns = 'dealt' }";
    assert_novice_wins(&(level.replace("strikes", "then = ['stun'], strikes") + count), 1.0);

    // The rat may counter the second strike, which would fell it.
    let counter = "things.rat = { hp = 2, damage = 1 }
        combat.counter = 'dealt > 0 and d4 == 1'";
    assert_novice_wins(&format!("{level}{counter}"), 0.75);
}

#[test]
fn every_part_of_a_cost_is_priced_before_any_is_paid() {
    let level = "kind = 'battle'
        encounters = ['rat']
        combat.cost_rates = { ki = '2 - a.mp', mp = '3 - a.ki' }
        heroes.cat = { hp = 1, ki = 2, mp = 1, actions = ['zap'] }
        things.rat = { hp = 1, damage = 1 }
        actions.zap = { cost = { mp = 1, ki = 1 }, damage = 'a.ki == 1 and a.mp == 0' }";
    assert_novice_wins(level, 1.0);
}

#[test]
fn a_fight_with_too_many_turn_orders_to_list_is_sampled() {
    let level = "kind = 'battle'
        encounters = [{ fight = ['rat', 'rat', 'rat', 'rat', 'rat', 'rat', 'rat'] }]
        combat = { order = 'initiative', initiative = 'd20' }
        heroes.cat = { hp = 1, damage = 1, actions = ['sweep'] }
        actions.sweep = { target = 'enemies', damage = 1 }
        things.rat = { hp = 1, damage = 1 }";
    // The cat wins only if none of the seven rats rolls higher.
    let chance: f64 = (1..=20).map(|roll| (f64::from(roll) / 20.0).powi(7) / 20.0).sum();
    let row = Level::from_toml("swarm", level).solve().unwrap();
    assert_eq!(row.status, Status::Sampled);
    assert!((row.win_chance.unwrap() - chance).abs() < 2.0 * row.margin.unwrap(), "{row:?}");
}
