//! Which of a level's results something can bear on.

#[derive(Clone, Debug, Default)]
pub struct Reach {
    mode: Mode,
    /// Nothing is any hero.
    hero: Option<String>,
}

#[derive(Clone, Debug, Default)]
enum Mode {
    #[default]
    Any,
    /// Nothing is the level as written.
    Only(Option<String>),
}

impl Reach {
    pub const ALL: &[Self] = &[Self { mode: Mode::Any, hero: None }];

    pub fn mode(mode: Option<&str>) -> Self {
        Self { mode: Mode::Only(mode.map(String::from)), hero: None }
    }

    pub fn hero(hero: &str) -> Self {
        Self { mode: Mode::Any, hero: Some(hero.to_owned()) }
    }

    /// One mode, for one hero or else for all.
    pub fn case(mode: Option<&str>, hero: Option<&str>) -> Self {
        Self { hero: hero.map(String::from), ..Self::mode(mode) }
    }

    pub fn covers(&self, mode: Option<&str>, hero: Option<&str>) -> bool {
        let has_mode = if let Mode::Only(only) = &self.mode { only.as_deref() == mode } else { true };
        has_mode && self.hero.as_deref().zip(hero).is_none_or(|(only, hero)| only == hero)
    }
}
