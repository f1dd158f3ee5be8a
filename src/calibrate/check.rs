//! The build gate: can each level be won, and is it as hard as it is meant to be?

use super::calibration::{Calibration, note_missing};
use super::options::{Extra, Goal};
use super::standard::{Demand, Standard};
use super::tune::{Relatives, decide};
use crate::level::{Interval, Measure, Part};
use crate::load::level::LevelDefinition;
use crate::result::columns::Column;
use crate::result::odds::Odds;
use crate::result::outcome::{Bypass, Insight, Sense};
use crate::result::row::{Row, Status};
use crate::support::budget::Stopped;
use crate::support::error::Place;
use crate::support::lint::{Lint, Policy, Severity};
use crate::support::numbers::approximate;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Passed,
    Failed,
    /// The level has no grant and no expectation.
    Unchecked,
    /// The level could not be read or solved.
    Broken,
}

/// Why a row fails.
#[derive(Clone, Debug)]
pub enum Finding {
    /// No way to win is known, with any grant.
    NoWin,
    /// Perfect play loses with this grant. Where there are dice, even the luckiest need this much.
    Unwinnable {
        luckiest: Option<i64>,
    },
    /// No win chance is expected, so the grant must be what is required, and it is less.
    Uncertain {
        /// Whether only a range of win chances would allow that, and not any expectation.
        needs_chance_range: bool,
    },
    Outside {
        measure: Measure,
        range: Interval,
        is_curve: bool,
    },
    /// The goal can be reached without meeting this, by these moves; or time ran out before that was ruled out.
    Bypassed {
        name: String,
        moves: Option<String>,
    },
    Drift(Vec<Change>),
}

/// A column that differs from the baseline's.
#[derive(Clone, Debug)]
pub struct Change {
    pub column: &'static Column,
    /// As the baseline shows it.
    pub old: String,
}

/// What would make a failing level pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remedy {
    Grant(i64),
    /// This grant for the level as written, which the mode takes too.
    GrantAsWritten(i64),
    /// This grant, but only with the values that were swept.
    SweptGrant(i64),
    /// This grant, but it serves other maps too.
    SharedGrant(i64),
    /// A grant that would take long to find.
    Tuning,
    /// A proof.
    MoreTime,
    /// Some change, though which is not known. The result is not proven, but it fails wherever the optimum lies.
    PastProof,
    /// This grant, but it serves other heroes too, and none suits them all.
    HerosGrant(i64),
    /// No grant would.
    Redesign,
    /// A novice's chance does not only rise with the grant, so a grant that was not tried may do.
    NoneTriedFits,
    NewBaseline,
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub finding: Finding,
    pub remedy: Remedy,
    pub place: Place,
}

/// A difference from a baseline that does not fail.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command line shows what is tolerated"))]
pub enum Note {
    New,
    Tolerated(Vec<Change>),
}

/// A row, and what the gate made of it.
#[derive(Clone, Debug)]
pub struct Checked {
    pub row: Row,
    /// Where the level stands in its file.
    pub place: Place,
    pub policy: Policy,
    /// Missing for shorter horizons, which only a baseline can fail.
    pub verdict: Option<Verdict>,
    pub failures: Vec<Failure>,
    pub notes: Vec<Note>,
    /// What the lints `soft_lock` and `unreachable` have found.
    pub doubts: Vec<Insight>,
    /// What the lint `too_close` has found.
    pub close_calls: Vec<CloseCall>,
}

/// A sampled chance whose margin reaches across an end of the range that it is held to.
#[derive(Clone, Debug)]
pub struct CloseCall {
    pub measure: Measure,
    pub chance: f64,
    pub margin: f64,
    pub end: f64,
    pub place: Place,
}

impl Checked {
    /// A row before it is judged.
    pub fn new(row: &Row, place: Place, policy: Policy) -> Self {
        let verdict = row.error.as_ref().map(|_| Verdict::Broken);
        Self {
            row: Row { witness: None, moves: None, ..row.clone() },
            place,
            policy,
            verdict,
            failures: Vec::new(),
            notes: Vec::new(),
            doubts: Vec::new(),
            close_calls: Vec::new(),
        }
    }
}

/// Judges the last of a level's `rows`. The others are shorter horizons, which only a baseline can fail.
pub fn check(
    level: &LevelDefinition,
    rows: &[Row],
    calibration: Option<&Calibration>,
    relatives: &dyn Relatives,
) -> Vec<Checked> {
    let policy = level.policy();
    let mut rows: Vec<Checked> =
        rows.iter().map(|row| Checked::new(row, level.place(row, Part::Name), policy)).collect();
    let Some(last @ Checked { verdict: None, .. }) = rows.last_mut() else { return rows };
    let Some(calibration) = calibration else {
        // It was stopped before it had loaded, so nothing is known of it.
        last.failures.push(Failure { finding: Finding::NoWin, remedy: Remedy::MoreTime, place: last.place.clone() });
        last.verdict = Some(Verdict::Failed);
        return rows;
    };

    let (findings, mut remedy) = judge(calibration, &mut last.row);
    if let Remedy::Grant(grant) = remedy {
        remedy = safe_remedy(calibration, &last.row, grant, relatives);
    }
    for (finding, part) in findings {
        last.failures.push(Failure { finding, remedy, place: level.place(&last.row, part) });
    }
    for (finding, remedy) in bypasses(calibration) {
        last.failures.push(Failure { finding, remedy, place: level.place(&last.row, Part::Expectation("must_meet")) });
    }
    last.close_calls = close_calls(level, calibration, &last.row);
    if add_doubts(calibration, last).is_err() {
        note_missing(&mut last.row, "the check of its doors", &calibration.time);
    }
    last.verdict = Some(if !last.failures.is_empty() {
        Verdict::Failed
    } else if calibration.is_unchecked() {
        Verdict::Unchecked
    } else {
        Verdict::Passed
    });
    rows
}

fn close_calls(level: &LevelDefinition, calibration: &Calibration, row: &Row) -> Vec<CloseCall> {
    if !row.is_judged_by_chance() {
        return Vec::new();
    }
    let ranges: Vec<(Measure, f64, f64)> = match &calibration.expect {
        Some(expect) => {
            let ranges = expect.ranges.iter();
            ranges.map(|(measure, range)| (*measure, approximate(&range.low), approximate(&range.high))).collect()
        }
        None if calibration.is_held_to_confidence(row) => {
            vec![(Measure::WinChance, row.confidence.unwrap_or(1.0), 1.0)]
        }
        None => Vec::new(),
    };
    let mut calls = Vec::new();
    for (measure, low, high) in ranges {
        let sampled = match measure {
            Measure::WinChance => row.win_chance.zip(row.margin),
            Measure::NoviceChance => row.novice_chance.zip(row.novice_margin),
            _ => None,
        };
        let Some((chance, margin)) = sampled else { continue };
        // No chance lies below 0 or above 1, so those ends cannot be crossed.
        let ends = [(low, low > 0.0), (high, high < 1.0)];
        if let Some((end, _)) = ends.into_iter().find(|&(end, is_open)| is_open && (chance - end).abs() < margin) {
            let place = level.place(row, Part::Expectation(measure.key()));
            calls.push(CloseCall { measure, chance, margin, end, place });
        }
    }
    calls
}

/// Looks for what the lints `soft_lock` and `unreachable` warn of, unless they are allowed.
fn add_doubts(calibration: &Calibration, checked: &mut Checked) -> Result<(), Stopped> {
    let budget = calibration.time.budget();
    if checked.policy.get(Lint::SoftLock) != Severity::Allow {
        checked.doubts.extend(calibration.outcome().stranding(&budget)?);
    }
    if checked.policy.get(Lint::Unreachable) != Severity::Allow {
        checked.doubts.extend(calibration.outcome().out_of_reach(&budget)?);
    }
    Ok(())
}

/// Each name that the level must make the hero meet and does not, with what to do about it.
fn bypasses(calibration: &Calibration) -> Vec<(Finding, Remedy)> {
    let budget = calibration.time.budget();
    let mut bypasses = Vec::new();
    for name in calibration.expect.iter().flat_map(|expect| &expect.must_meet) {
        let (moves, remedy) = match calibration.outcome().bypass(name, &budget) {
            Bypass::Never => continue,
            Bypass::By(moves) => (Some(moves), Remedy::Redesign),
            Bypass::Unknown => (None, Remedy::MoreTime),
        };
        bypasses.push((Finding::Bypassed { name: name.clone(), moves }, remedy));
    }
    bypasses
}

/// What is wrong with the row's numbers, and where. A finding that speaks of a chance or a minute adds that to the row.
fn judge(calibration: &Calibration, row: &mut Row) -> (Vec<(Finding, Part)>, Remedy) {
    let budget = calibration.time.budget();
    if calibration.expects(Measure::WinChance) {
        calibration.add(&[Extra::WinChance], row, calibration.outcome(), &budget);
    }
    if calibration.expects(Measure::NoviceChance) {
        calibration.add(&[Extra::NoviceChance], row, calibration.outcome(), &budget);
    }
    if calibration.expects_required() {
        calibration.add(&[Extra::Rank], row, calibration.outcome(), &budget);
    }
    let Some(standard) = Standard::new(calibration, row) else {
        let is_final = row.status == Status::Impossible || row.rests_on_one_play();
        return (vec![(Finding::NoWin, Part::Rules)], if is_final { Remedy::Redesign } else { Remedy::MoreTime });
    };

    let mut missed = standard.demands.clone();
    missed.retain(|&demand| !standard.meets(demand, calibration.grant));
    match missed[..] {
        [] => return (Vec::new(), Remedy::Redesign),
        // That a hopeless level is not a certain win goes without saying.
        [Demand::Winnable, Demand::Certain, ..] => _ = missed.remove(1),
        [Demand::Certain, ..] => calibration.add(&[Extra::WinChance], row, calibration.outcome(), &budget),
        _ => {}
    }
    if missed.iter().any(|demand| matches!(demand, Demand::Within(Measure::Earliest, _))) {
        calibration.add_earliest(row);
    }
    let findings = missed.iter().map(|&demand| finding(calibration, &standard, demand)).collect();
    (findings, remedy(calibration, &standard, row, &missed))
}

fn finding(calibration: &Calibration, standard: &Standard<'_>, missed: Demand<'_>) -> (Finding, Part) {
    match missed {
        Demand::Winnable => {
            let odds = if standard.sense == Sense::Least { standard.odds } else { None };
            (Finding::Unwinnable { luckiest: odds.map(|odds| odds.possible(&standard.budget)) }, Part::Grant)
        }
        Demand::Certain => (
            Finding::Uncertain { needs_chance_range: standard.odds.is_some_and(Odds::needs_chance_range) },
            Part::Grant,
        ),
        Demand::Within(measure, range) => {
            let finding = Finding::Outside { measure, range: range.clone(), is_curve: calibration.follows_curve };
            (finding, Part::Expectation(measure.key()))
        }
    }
}

/// What would make the row pass, going by this row alone.
fn remedy(calibration: &Calibration, standard: &Standard<'_>, row: &Row, missed: &[Demand<'_>]) -> Remedy {
    let has_unproven_peaks = missed.iter().any(|&demand| standard.rests_on_unproven_peaks(demand));
    if has_unproven_peaks || standard.was_stopped() || (row.status == Status::Bounded && !row.rests_on_one_play()) {
        return Remedy::MoreTime;
    }
    let is_slow = |odds: &dyn Odds| !odds.is_quick_to_search(&standard.budget);
    if calibration.expects(Measure::WinChance) && standard.odds.is_some_and(is_slow) {
        return Remedy::Tuning;
    }
    if calibration.outcome().ranks().is_some() && (calibration.is_brief || row.status == Status::Sampled) {
        return Remedy::Tuning;
    }
    match standard.best_grant() {
        Some(grant) if calibration.shares_grant => Remedy::SharedGrant(grant),
        Some(grant) => Remedy::Grant(grant),
        None if standard.was_stopped() => Remedy::Tuning,
        None if standard.may_miss_grants() => Remedy::NoneTriedFits,
        None => Remedy::Redesign,
    }
}

/// What to advise, where `grant` is the best for this row alone.
pub fn safe_remedy(calibration: &Calibration, row: &Row, grant: i64, relatives: &dyn Relatives) -> Remedy {
    if !relatives.fits_file(row) {
        return Remedy::SweptGrant(grant);
    }
    if let Some(inherited) = relatives.inherited(row)
        && Standard::new(calibration, row).is_some_and(|standard| standard.passes(Some(inherited)))
    {
        return Remedy::GrantAsWritten(inherited);
    }
    let others = relatives.other_heroes(row);
    if others.is_empty() {
        return Remedy::Grant(grant);
    }
    match decide(calibration, row, &others, Goal::Expectations).grant() {
        Some(shared) => Remedy::Grant(shared),
        None => Remedy::HerosGrant(grant),
    }
}
