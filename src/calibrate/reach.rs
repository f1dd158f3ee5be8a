//! Which of a level's results a change can bear on.

/// Some of a level's modes, for some of its heroes. The default is all of them.
#[derive(Clone, Debug, Default)]
pub struct Reach {
    modes: Modes,
    /// `None` matches every hero.
    hero: Option<String>,
}

#[derive(Clone, Debug, Default)]
enum Modes {
    #[default]
    All,
    /// `None` is the level as written.
    Only(Option<String>),
}

impl Reach {
    pub const ALL: &[Self] = &[Self { modes: Modes::All, hero: None }];

    /// One mode, for every hero.
    pub fn mode(mode: Option<&str>) -> Self {
        Self::case(mode, None)
    }

    /// One hero, in every mode.
    pub fn hero(hero: &str) -> Self {
        Self { modes: Modes::All, hero: Some(hero.to_owned()) }
    }

    /// One mode, for one hero or else for all.
    pub fn case(mode: Option<&str>, hero: Option<&str>) -> Self {
        Self { modes: Modes::Only(mode.map(String::from)), hero: hero.map(String::from) }
    }

    /// A result without a `hero` is the same for every hero, so any hero's reach covers it.
    pub fn covers(&self, mode: Option<&str>, hero: Option<&str>) -> bool {
        let has_mode = match &self.modes {
            Modes::All => true,
            Modes::Only(only) => only.as_deref() == mode,
        };
        has_mode && (self.hero.is_none() || hero.is_none() || self.hero.as_deref() == hero)
    }
}
