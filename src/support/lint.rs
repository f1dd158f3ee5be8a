//! Things that are legal and probably a mistake, and what a project wants done about each.

use std::fmt;

macro_rules! lints {
    ($($(#[doc = $doc:literal])+ $name:ident = $code:literal,)+) => {
        /// The code of a warning. `[lints]` in a project or a level can allow or deny each.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Lint {
            $($(#[doc = $doc])+ $name,)+
        }

        impl Lint {
            pub(crate) const ALL: &[Self] = &[$(Self::$name),+];

            /// Its key in `[lints]`.
            #[must_use]
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$name => $code,)+
                }
            }

            #[cfg(feature = "cli")]
            pub(crate) fn description(self) -> &'static str {
                match self {
                    $(Self::$name => concat!($($doc),+).trim(),)+
                }
            }
        }
    };
}

lints! {
    /// A level's own thing, or a mode's override, that nothing uses; or a near miss of a mode or a resource.
    UnusedName = "unused_name",
    /// A key of a level's own legend that matches nothing in its maps.
    UnusedLegend = "unused_legend",
    /// Something in a map that was passed over, or an editor's map in which nothing is a wall.
    IgnoredInMap = "ignored_in_map",
    /// Something in a map that can be read in two ways.
    AmbiguousMap = "ambiguous_map",
    /// A row of a table that lacks cells; or one that cannot be read, and that no level uses.
    BadRow = "bad_row",
    /// A table without a column that it seems to need.
    MissingColumn = "missing_column",
    /// A file that looks like a level, and was passed over.
    SkippedFile = "skipped_file",
    /// A level with nothing to hold it to.
    Unchecked = "unchecked",
    /// A result that the baseline lacks, or one of its rows that is gone.
    BaselineGap = "baseline_gap",
    /// A result that time ran out on, or a win chance that is only one route's.
    Unproven = "unproven",
    /// A tolerance of 1 or more, which is 100% or more.
    WideTolerance = "wide_tolerance",
    /// A report of some levels that replaces a fuller one.
    PartialReport = "partial_report",
    /// Doors, purchases or one-way steps that can strand the hero.
    SoftLock = "soft_lock",
    /// Keys, doors and things that no order of doors reaches.
    Unreachable = "unreachable",
    /// A layer of an editor's map whose offset moves something into other cells.
    LayerOffset = "layer_offset",
    /// A class or an enum in a Tiled map whose definition was not found, or is in doubt.
    UnknownType = "unknown_type",
    /// A number that is read as damage or healing, and is also the name of a thing.
    AmbiguousName = "ambiguous_name",
    /// A component of a grid that makes only what nothing wants.
    UnusedOutput = "unused_output",
    /// Stairs whose up and down seem to be mixed up.
    SwappedStairs = "swapped_stairs",
    /// A member of a property in a Tiled map that would act if it were a property itself.
    IgnoredMember = "ignored_member",
    /// A fighter in a battle who can never do anything.
    NeverActs = "never_acts",
    /// A rule of a fighter's tactics that can never apply.
    NeverApplies = "never_applies",
    /// A sampled chance whose margin reaches across an end of the range that it is held to.
    TooClose = "too_close",
    /// A formula that is legal and almost never meant, such as `d100 <= 0.95`.
    SuspectFormula = "suspect_formula",
    /// A `known_play` that no longer wins.
    StalePlay = "stale_play",
    /// Something that changes an RPG Maker game's battles and is not modelled, such as a plugin or an event.
    NotModelled = "not_modelled",
}

impl fmt::Display for Lint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Severity {
    Allow,
    #[default]
    Warn,
    /// It fails a check.
    Deny,
}

/// The severity of each lint.
#[derive(Clone, Copy, Debug, Default)]
pub struct Policy([Severity; Lint::ALL.len()]);

impl Policy {
    pub fn get(self, lint: Lint) -> Severity {
        self.0[lint as usize]
    }

    pub fn set(&mut self, lint: Lint, severity: Severity) {
        self.0[lint as usize] = severity;
    }
}
