//! Which formulas can be worked out for whom. A fighter needs only the stats that these can read of it.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use indexmap::{IndexMap, IndexSet};

use crate::battle::level::{ActionId, Battle, ConditionId, Event, FighterId, Order, RuleId, Skill, Tactic, Target};
use crate::formula::Combatant;

/// Some bytes of a formula.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Spot {
    pub rule: RuleId,
    pub span: Range<usize>,
}

/// The stats that are read of one fighter or action, each with where it is named.
pub type Reads = IndexMap<String, IndexSet<Spot>>;

/// Whom a formula is worked out for, and in which action.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Case {
    pub user: FighterId,
    pub target: Option<FighterId>,
    pub action: Option<ActionId>,
}

/// No more cases than this are kept for one formula.
const MOST_CASES: usize = 200;

pub struct Readings {
    /// For each fighter. Hit points, pools and conditions are among them.
    pub of_fighters: Vec<Reads>,
    /// For each action.
    pub of_actions: Vec<Reads>,
    /// The stats of an action that are read where none is in use.
    pub of_defaults: Reads,
    /// The conditions that can be inflicted on each fighter.
    pub borne: Vec<BTreeSet<ConditionId>>,
    /// For each formula, the first of the cases in which it is worked out.
    pub cases: Vec<BTreeSet<Case>>,
}

impl Readings {
    /// The stats in `battle` are not looked at.
    pub fn of(battle: &Battle) -> Self {
        let fighters = battle.fighters.len();
        let readings = Self {
            of_fighters: vec![Reads::new(); fighters],
            of_actions: vec![Reads::new(); battle.actions.len()],
            of_defaults: Reads::new(),
            borne: vec![BTreeSet::new(); fighters],
            cases: vec![BTreeSet::new(); battle.rules.len()],
        };
        let mut survey = Survey { battle, readings, seen: HashSet::new() };
        let mut groups = BTreeSet::new();
        for event in events(battle) {
            if let Event::Fight(group) = event {
                groups.insert(group);
            }
        }
        let heroes: BTreeSet<FighterId> = battle.party.iter().copied().collect();
        let enemies: BTreeSet<FighterId> = groups.iter().copied().flatten().copied().collect();
        for &hero in &heroes {
            survey.fighter(&Sides { user: hero, allies: &heroes, opponents: &enemies });
        }
        for &enemy in &enemies {
            let allies = groups.iter().filter(|group| group.contains(&enemy)).copied().flatten().copied().collect();
            survey.fighter(&Sides { user: enemy, allies: &allies, opponents: &heroes });
        }
        if let Order::Sides { first: Some(first) } = battle.order
            && !groups.is_empty()
        {
            let leaders = groups.iter().map(|group| group[0]).collect();
            for &hero in &heroes {
                survey.read(first, hero, &leaders, None);
            }
        }
        survey.rests(&heroes);
        for fighter in 0..fighters {
            survey.conditions(fighter);
        }
        survey.readings
    }
}

fn events(battle: &Battle) -> impl Iterator<Item = &Event> {
    battle.encounters.iter().flat_map(|encounter| &encounter.choices).map(|choice| &choice.event)
}

/// A fighter, and all whom it can have beside it and against it.
struct Sides<'a> {
    user: FighterId,
    /// The user is among them.
    allies: &'a BTreeSet<FighterId>,
    opponents: &'a BTreeSet<FighterId>,
}

impl Sides<'_> {
    fn targets(&self, target: Target) -> BTreeSet<FighterId> {
        match target {
            Target::User => [self.user].into(),
            Target::Ally
            | Target::Fallen
            | Target::Allies
            | Target::AllFallen
            | Target::AnyAlly
            | Target::WholeSide => self.allies.clone(),
            Target::Everyone => self.allies | self.opponents,
            Target::Enemy | Target::Enemies | Target::RandomEnemy => self.opponents.clone(),
        }
    }
}

struct Survey<'a> {
    battle: &'a Battle,
    readings: Readings,
    /// The formulas whose stats have been noted for a fighter, as `a` (true) or as `b`.
    seen: HashSet<(RuleId, FighterId, bool)>,
}

impl Survey<'_> {
    fn fighter(&mut self, sides: &Sides<'_>) {
        let battle = self.battle;
        let fighter = &battle.fighters[sides.user];
        for skill in &fighter.skills {
            self.skill(skill, sides);
        }
        for Tactic { action, when, chance, prefer, .. } in &fighter.tactics {
            let targets = sides.targets(battle.actions[*action].target);
            for &rule in [when, chance, prefer].into_iter().flatten() {
                self.read(rule, sides.user, &targets, Some(*action));
            }
        }
        for rule in battle.customs.own_rules() {
            self.read_own(rule, sides.user, None);
        }
        if sides.opponents.is_empty() {
            return;
        }
        if let Some(attack) = fighter.basic_attack {
            self.basic_attack(attack, sides);
        }
        match battle.order {
            Order::Initiative { initiative: Some(rule) } => self.read_own(rule, sides.user, None),
            Order::Commands { initiative: Some(rule) } => {
                self.read_own(rule, sides.user, None);
                for action in fighter.skills.iter().map(|skill| skill.action).chain(fighter.basic_attack) {
                    self.read_own(rule, sides.user, Some(action));
                }
            }
            Order::Sides { .. } | Order::Initiative { .. } | Order::Commands { .. } => {}
        }
    }

    fn skill(&mut self, skill: &Skill, sides: &Sides<'_>) {
        let action = &self.battle.actions[skill.action];
        if let Some(weight) = skill.weight {
            self.read_own(weight, sides.user, Some(skill.action));
        }
        if let Some(when) = action.when {
            self.read(when, sides.user, &sides.targets(action.target), Some(skill.action));
        }
        self.use_action(skill.action, action.target, sides);
    }

    /// It may come to anyone, on either side.
    fn basic_attack(&mut self, id: ActionId, sides: &Sides<'_>) {
        let everyone = sides.targets(Target::Everyone);
        let action = &self.battle.actions[id];
        for rule in action.when.into_iter().chain(self.battle.threat) {
            self.read(rule, sides.user, &everyone, Some(id));
        }
        self.strike(id, Target::Everyone, sides);
        self.use_action(id, action.target, &Sides { opponents: &everyone, ..*sides });
    }

    fn rests(&mut self, heroes: &BTreeSet<FighterId>) {
        for event in events(self.battle) {
            let Event::Rest(action) = *event else { continue };
            for &hero in heroes {
                self.strike(action, Target::User, &Sides { user: hero, allies: heroes, opponents: &BTreeSet::new() });
            }
        }
    }

    /// An action that is aimed at this `target`, and those that follow it.
    fn use_action(&mut self, id: ActionId, target: Target, sides: &Sides<'_>) {
        let battle = self.battle;
        self.strike(id, target, sides);
        for &follower in &battle.actions[id].then {
            let own_target = battle.actions[follower].target;
            if own_target.can_follow(target) {
                self.strike(follower, own_target, sides);
            }
        }
    }

    fn strike(&mut self, id: ActionId, target: Target, sides: &Sides<'_>) {
        let battle = self.battle;
        let action = &battle.actions[id];
        let mut targets = sides.targets(target);
        if targets.is_empty() {
            return;
        }
        let customs = &battle.customs;
        if customs.cover.is_some() && target == Target::User {
            targets.extend(sides.allies);
        }
        for &defender in &targets {
            for rule in customs.counter.into_iter().chain(customs.reflect) {
                self.read(rule, defender, &[sides.user].into(), Some(id));
            }
            if let Some(cover) = customs.cover {
                self.read(cover, defender, &targets, Some(id));
            }
        }
        if customs.reflect.is_some() {
            targets.insert(sides.user);
        }
        for rule in action.strike_rules() {
            self.read(rule, sides.user, &targets, Some(id));
        }
        for &target in &targets {
            self.readings.borne[target].extend(action.inflict.iter().map(|&(condition, _)| condition));
        }
        let is_drawn = target == Target::RandomEnemy || (target.is_chosen() && !battle.fighters[sides.user].is_hero);
        if is_drawn && let Some(threat) = battle.threat {
            self.read(threat, sides.user, &targets, Some(id));
        }
    }

    /// The formulas of the conditions that a fighter can be under. All else must have been read before.
    fn conditions(&mut self, bearer: FighterId) {
        let battle = self.battle;
        let borne: Vec<_> = self.readings.borne[bearer].iter().map(|&id| &battle.conditions[id]).collect();
        for condition in &borne {
            for rule in condition.rules() {
                self.read_own(rule, bearer, None);
            }
        }
        // A formula that stands in for a stat is worked out only if that stat is read, and may then read further ones.
        let mut next = 0;
        while let Some((stat, _)) = self.readings.of_fighters[bearer].get_index(next) {
            let stat = stat.clone();
            for (_, rule) in borne.iter().flat_map(|condition| &condition.stats).filter(|(own, _)| *own == stat) {
                self.read_own(*rule, bearer, None);
            }
            next += 1;
        }
    }

    fn read_own(&mut self, rule: RuleId, user: FighterId, action: Option<ActionId>) {
        self.read(rule, user, &BTreeSet::new(), action);
    }

    fn read(&mut self, rule: RuleId, user: FighterId, targets: &BTreeSet<FighterId>, action: Option<ActionId>) {
        self.read_stats(rule, user, Combatant::Striker);
        for &target in targets {
            self.read_stats(rule, target, Combatant::Target);
        }
        let cases = &mut self.readings.cases[rule];
        if targets.is_empty() && cases.len() < MOST_CASES {
            cases.insert(Case { user, target: None, action });
        }
        let room = MOST_CASES - cases.len();
        cases.extend(targets.iter().take(room).map(|&target| Case { user, target: Some(target), action }));
        let reads = match action {
            Some(action) => &mut self.readings.of_actions[action],
            None => &mut self.readings.of_defaults,
        };
        for variable in &self.battle.rules[rule].formula.variables {
            if let Some(stat) = variable.name.strip_prefix("action.") {
                reads.entry(stat.to_owned()).or_default().insert(Spot { rule, span: variable.span.clone() });
            }
        }
    }

    fn read_stats(&mut self, rule: RuleId, fighter: FighterId, owner: Combatant) {
        if !self.seen.insert((rule, fighter, owner == Combatant::Striker)) {
            return;
        }
        for mention in self.battle.rules[rule].formula.mentions_of(owner) {
            let spots = self.readings.of_fighters[fighter].entry(mention.stat.clone()).or_default();
            spots.insert(Spot { rule, span: mention.span.clone() });
        }
    }
}
