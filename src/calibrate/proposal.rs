//! The levels that `init` proposes for an RPG Maker game: for each troop, who fights it and at which rank.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::options::{Observer, Options};
use crate::battle::ranks::rank_to_grant;
use crate::battle::solution::Failure;
use crate::level::Puzzle;
use crate::load::level::{Draft, LevelFile, Variation};
use crate::load::project::Project;
use crate::load::rpg_maker::{Survey, SurveyedTroop};
use crate::support::budget::Stopped;
use crate::support::cache::{Cache, fingerprint};
use crate::support::error::{Error, ErrorKind, Result, guarded};
use crate::support::parallel;
use crate::support::words::printable;

/// The most characters of a troop's name that go into the name of its file.
const LONGEST_STEM: usize = 40;

pub struct Proposal {
    pub rank: usize,
    pub party: Vec<String>,
    /// The text of the level's file.
    pub text: String,
}

/// The file of a troop's level, from the project's folder.
pub fn file_name(troop: &SurveyedTroop) -> String {
    let title: String = troop.title.to_lowercase().chars().take(LONGEST_STEM).collect();
    let number = format!("{:03}", troop.id);
    let words = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    format!("levels/{}.toml", [number.as_str()].into_iter().chain(words).collect::<Vec<_>>().join("-"))
}

/// For each troop of the survey, its level or why it gets none.
pub fn propose(project: &Arc<Project>, survey: &Survey, observer: &dyn Observer) -> Vec<Result<Proposal>> {
    let options = Options::default();
    let proposer = Proposer { project, options: &options, ranks: Cache::new(usize::MAX, |_| 1) };
    observer.more_work(survey.troops.len());
    let work = |troop: &SurveyedTroop| {
        let proposal = guarded(|| proposer.propose(troop, &survey.parties));
        observer.piece_done();
        proposal
    };
    let mut proposals = Vec::new();
    parallel::map(options.threads(), &survey.troops, work, |proposal| {
        proposals.push(proposal);
        ControlFlow::Continue(())
    });
    proposals
}

struct Proposer<'a> {
    project: &'a Arc<Project>,
    options: &'a Options,
    /// By the battle's fingerprint. Many troops differ only in where their enemies stand.
    ranks: Cache<u128, Option<usize>>,
}

impl Proposer<'_> {
    fn propose(&self, troop: &SurveyedTroop, parties: &[Vec<String>]) -> Result<Proposal> {
        let mut why_not = Error::invalid("no actor is in the starting party, or joins it by an event");
        for party in parties {
            match self.rank(troop, party) {
                Ok(Some(rank)) => return Ok(Proposal { rank, party: party.clone(), text: text(troop, party, rank) }),
                Ok(None) => {
                    let cause = format!("no level is high enough for {} to win reliably", party.join(", "));
                    why_not = Error::new(ErrorKind::Unmet, cause);
                }
                Err(error) => why_not = error,
            }
        }
        Err(why_not)
    }

    fn rank(&self, troop: &SurveyedTroop, party: &[String]) -> Result<Option<usize>> {
        let draft = Draft { built: Vec::new(), text: text(troop, party, 1) };
        let file = LevelFile::in_memory(file_name(troop), draft.into(), self.project.clone());
        let budget = self.options.time.budget();
        let (_, level) = file.levels()?[0].load_within(&Variation::default(), &budget).levels.remove(0);
        let Puzzle::Battle(battle) = level?.puzzle else { unreachable!("its text says that it is a battle") };
        self.ranks.get_or_make(fingerprint(&battle), || {
            rank_to_grant(&battle, &budget).map_err(|failure| match failure {
                Failure::Fault(error) => error,
                Failure::Stopped => Stopped.into(),
            })
        })
    }
}

fn text(troop: &SurveyedTroop, party: &[String], rank: usize) -> String {
    let name = toml::Value::from(troop.title.as_str());
    let party = toml::Value::from(party.to_vec());
    let enemies = printable(&troop.enemies);
    format!(
        "kind = \"battle\"\nname = {name}\nencounters = [{{ troop = {} }}]   # {enemies}\nparty = {party}\n\
         rank = {rank}   # the party's level; set it to the one that you expect players to have here\n",
        troop.id
    )
}
