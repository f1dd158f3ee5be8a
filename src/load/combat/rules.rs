//! Reads a `[combat]` table: its formulas, and the default stats.

use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexSet;

use super::battle_names::BattleNames;
use super::stat::stat;
use crate::formula::{Combatant, Dialect, Fault, Formula, Stat, Stats};
use crate::hero::turn::Formulas;
use crate::load::common::profile::Profile;
use crate::load::common::spec::CombatSpec;
use crate::load::toml::{Site, Source, Value};
use crate::support::cache::fingerprint;
use crate::support::error::{Error, Place, Result};
use crate::support::words::{column_key, list, near, quote, suggest};

/// Each formula's key, and what it is if it is not given.
const FORMULAS: [(&str, &str); 5] =
    [("roll", "0"), ("hit", "1"), ("damage", "a.damage"), ("strikes", "1"), ("first", "1")];
/// The keys of a fighter that mean something even if no formula names them.
const PLAIN_KEYS: [&str; 4] = ["hp", "damage", "heal", "drops"];

#[derive(Debug)]
pub struct Combat {
    /// There is one for each of `FORMULAS`.
    formulas: Vec<Arc<WrittenFormula>>,
    defaults: Profile,
    /// The stats that any formula of the project or the level names.
    named: Vec<String>,
    /// Two tables have the same only if they say the same.
    pub fingerprint: u128,
}

impl Combat {
    /// The `[combat]` of the project or level at `site`. It takes from `base` what it does not say itself.
    pub fn read(site: Site<'_>, base: Option<&Arc<Self>>) -> Result<Option<Arc<Self>>> {
        let Some(node) = site.node.get("combat") else { return Ok(base.cloned()) };
        let site = Site { node, ..site };
        site.read::<CombatSpec>()?;

        let mut formulas = Vec::with_capacity(FORMULAS.len());
        for (key, default) in FORMULAS {
            let given = node.get(key).map(|node| Site { node, ..site });
            formulas.push(match (given, base) {
                (None, Some(base)) => base.written(key).clone(),
                _ => Arc::new(WrittenFormula::read(key, given, default)?),
            });
        }
        let base_defaults = base.map(|base| &base.defaults);
        let defaults = match node.get("defaults") {
            Some(node) => Profile::from_toml("defaults", Site { node, ..site }, base_defaults)?,
            None => base_defaults.cloned().unwrap_or_default(),
        };
        let mentions = formulas.iter().flat_map(|written| &written.formula.mentions);
        let mut named: Vec<String> = mentions.map(|mention| mention.stat.clone()).collect();
        if let Some(base) = base {
            named.extend_from_slice(&base.named);
        }
        let texts: Vec<&String> = formulas.iter().map(|written| &written.text).collect();
        let fingerprint = fingerprint(&(texts, defaults.fingerprint));
        Ok(Some(Arc::new(Self { formulas, defaults, named, fingerprint })))
    }

    fn written(&self, key: &str) -> &Arc<WrittenFormula> {
        self.formulas.iter().find(|written| written.formula.key == key).expect("the key is one of `FORMULAS`")
    }

    /// The formulas of a fighter's turn.
    pub fn turn(&self) -> Formulas<'_> {
        Formulas {
            roll: &self.written("roll").formula,
            hit: &self.written("hit").formula,
            damage: &self.written("damage").formula,
            strikes: &self.written("strikes").formula,
        }
    }

    /// The formula for whether the hero begins.
    pub fn first(&self) -> &Formula {
        &self.written("first").formula
    }

    /// The formulas that are written in a file.
    pub fn given(&self) -> impl Iterator<Item = &Formula> {
        self.formulas.iter().filter(|written| written.origin.is_some()).map(|written| &written.formula)
    }

    /// The stats that the formulas name.
    pub fn named(&self) -> impl Iterator<Item = &str> {
        self.named.iter().map(String::as_str)
    }

    /// The stats that the formulas name and that have a default.
    pub fn defaulted(&self) -> impl Iterator<Item = &str> {
        self.defaults.keys().map(|(key, _)| key).filter(|key| self.named().any(|named| named == *key))
    }

    /// Points into the formula at fault, if that is written anywhere.
    pub fn locate(&self, fault: Fault) -> Error {
        let written = self.written(fault.key);
        locate(fault, &written.text, written.origin.as_ref())
    }

    /// Refuses a formula that names what a fight outside a battle does not have, such as `a.hp`, or a missing `roll`.
    pub fn check_names(&self) -> Result<()> {
        let is_roll_given = self.written("roll").origin.is_some();
        for written in &self.formulas {
            if let Some(variable) = written.formula.variables.first() {
                let error = Error::invalid(format!("only a battle has {}", quote(&variable.name)))
                    .fix(format!("give this level a [combat] with a `{}` of its own", written.formula.key));
                return Err(self.locate(Fault { key: written.formula.key, span: variable.span.clone(), error }));
            }
            if written.formula.mentions.iter().any(|mention| mention.stat == "hp") {
                // The parser has the error for this, and the mended formula.
                Formula::parse(written.formula.key, &written.text, Dialect::Fight)
                    .map_err(|fault| self.locate(fault))?;
            }
            let Some(span) = written.formula.roll.clone() else { continue };
            let key = written.formula.key;
            let error = match key {
                "hit" | "damage" if is_roll_given => continue,
                "hit" | "damage" => {
                    Error::invalid("there is no `roll`").fix("add one to [combat], such as roll = \"d20\"")
                }
                _ => Error::invalid("only `hit` and `damage` can name `roll`").fix("write dice of its own here"),
            };
            return Err(self.locate(Fault { key, span, error }));
        }
        Ok(())
    }

    /// The stats that `formulas` name of a `fighter` in this `role`.
    pub fn stats(&self, formulas: &[&Formula], role: Combatant, fighter: &Profile, rank: usize) -> Result<Stats> {
        let mut stats = Stats::new();
        for formula in formulas {
            for mention in formula.mentions_of(role) {
                if stats.contains_key(&mention.stat) {
                    continue;
                }
                let Some(value) = self.stat_or_default(fighter, &mention.stat, rank)? else {
                    let error = missing_stat(fighter, &mention.stat);
                    return Err(self.locate(Fault { key: formula.key, span: mention.span.clone(), error }));
                };
                stats.insert(mention.stat.clone(), value);
            }
        }
        Ok(stats)
    }

    fn stat_or_default(&self, fighter: &Profile, key: &str, rank: usize) -> Result<Option<Stat>> {
        match fighter.stat(key, rank, stat)? {
            Some(own) => Ok(Some(own)),
            None => self.defaults.stat(key, rank, stat),
        }
    }

    /// Refuses a key that a fighter has in TOML and that means nothing.
    pub fn check_keys(combat: Option<&Self>, battles: &BattleNames, fighter: &Profile) -> Result<()> {
        let known = || PLAIN_KEYS.into_iter().chain(combat.into_iter().flat_map(Self::named));
        for (key, place) in fighter.keys() {
            if !known().any(|known| known == key) && !battles.has_use_for(key) {
                let error = Error::invalid(format!("unknown key {}: no formula names it", quote(key)));
                // A fighter cannot be given the same key twice.
                let remedy = match near(key, known()).first() {
                    Some(meant) if fighter.keys().any(|(own, _)| own == *meant) => {
                        Some(format!("remove it, or name it in a formula. If you meant {}, edit that", quote(meant)))
                    }
                    _ => suggest(key, known().chain(battles.fighter_keys()).collect::<IndexSet<_>>()),
                };
                return Err(error.or_fix(remedy).at(place()));
            }
        }
        Ok(())
    }
}

/// The error for a `stat` that a formula names and `fighter` does not have.
pub fn missing_stat(fighter: &Profile, stat: &str) -> Error {
    if fighter.name.is_empty() {
        return Error::invalid(format!("a fight needs a hero with {}", quote(stat)))
            .fix("add one under [heroes], here or in calibra.toml");
    }
    Error::invalid(format!("{} has no {}", quote(&fighter.name), quote(stat))).fix(how_to_add(fighter, stat))
}

fn how_to_add(fighter: &Profile, stat: &str) -> String {
    const GIVE: &str = "give it one, or give `defaults` in [combat] one";
    if let Some(record) = &fighter.record
        && record.columns.find(stat) != Ok(None)
    {
        return format!("its cell at {} is empty: {GIVE}", record.place);
    }
    let headers = fighter.record.iter().flat_map(|record| &record.columns.headers).map(String::as_str);
    let known = fighter.keys().map(|(key, _)| key).chain(headers);
    // No formula may name `hp`, so that is no use as a guess.
    let (hp, others): (Vec<&str>, Vec<&str>) = known.partition(|key| column_key(key) == "hp");
    let means_full_health = stat.contains("hp") || stat.contains("health");
    match (near(stat, others.iter().copied()).first(), hp.first(), &fighter.record) {
        (Some(nearest), _, None) if !means_full_health => format!("did you mean {}?", quote(nearest)),
        (Some(nearest), _, Some(record)) if !means_full_health || hp.is_empty() => {
            let unmapped = record.columns.missing(stat, Some(nearest));
            let mapping = unmapped.remedy().unwrap_or_default();
            format!("did you mean the column {}? If so, name it, or {mapping}", quote(nearest))
        }
        (_, Some(hp), Some(record)) if means_full_health && record.columns.has(hp) => {
            let unmapped = record.columns.missing(stat, Some(hp));
            format!("if it is the full health, then {}", unmapped.remedy().unwrap_or_default())
        }
        (_, Some(_), _) if means_full_health => {
            format!("give it {} beside `hp`, which changes during a fight and so cannot be named", quote(stat))
        }
        _ if others.is_empty() => GIVE.to_owned(),
        _ => format!("{GIVE}; it has {}", list(others.iter().copied().map(quote))),
    }
}

/// A formula, with what it takes to point into it.
#[derive(Debug)]
struct WrittenFormula {
    formula: Formula,
    text: String,
    /// It is missing for a formula that is not given.
    origin: Option<Origin>,
}

impl WrittenFormula {
    /// Reads the formula at `site`, or else the `default`.
    fn read(key: &'static str, site: Option<Site<'_>>, default: &str) -> Result<Self> {
        let text = match site {
            Some(site) => formula_text(key, site)?,
            None => default.to_owned(),
        };
        let origin = site.map(|site| Origin { source: site.source.clone(), span: site.node.span.clone() });
        let formula =
            Formula::parse(key, &text, Dialect::Battle).map_err(|fault| locate(fault, &text, origin.as_ref()))?;
        Ok(Self { formula, text, origin })
    }
}

/// A formula that is only a number or a flag needs no quotes.
fn formula_text(key: &str, site: Site<'_>) -> Result<String> {
    match &site.node.value {
        Value::Text(text) => Ok(text.clone()),
        Value::Integer(number) => Ok(number.to_string()),
        Value::Float(number) => Ok(number.to_string()),
        Value::Flag(flag) => Ok(u8::from(*flag).to_string()),
        _ => Err(site.error(format!("`{key}` is not a formula")).fix("write it in \"quotes\"")),
    }
}

/// Turns a `fault` in the formula `text` into an error at its place in the file.
fn locate(fault: Fault, text: &str, origin: Option<&Origin>) -> Error {
    let place = origin.map(|origin| origin.place(text, &fault.span)).unwrap_or_default();
    fault.error.about(format!("`{}`", fault.key)).at(place)
}

/// Where a formula's value stands in its file.
#[derive(Debug)]
struct Origin {
    source: Source,
    span: Option<Range<usize>>,
}

impl Origin {
    /// Where some `bytes` of the formula `text` stand in the file. If escapes or line ends make the file differ from
    /// the text, it is the place of the whole formula.
    fn place(&self, text: &str, bytes: &Range<usize>) -> Place {
        if let Some(span) = &self.span
            && let Some(written) = self.source.text.get(span.clone())
            && let Some(offset) = written.find(text)
        {
            let start = span.start + offset;
            return self.source.place(Some(start + bytes.start..start + bytes.end));
        }
        self.source.place(self.span.clone())
    }
}
