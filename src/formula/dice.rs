//! A roll of dice, and how it is thrown and printed. `notation` reads one.

use std::fmt;

/// An exploding die is rolled again at most so many times.
pub const EXPLOSIONS: u32 = 20;

/// A roll such as `2d6+3`, or a fixed amount. A total below 0 counts as 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Dice {
    pub groups: Vec<Group>,
    pub bonus: i64,
}

/// The dice of one sort in a roll: the `2d6` of `2d6+3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Group {
    pub count: u32,
    pub die: Die,
    pub keep: Keep,
    pub subtracted: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Die {
    /// It has so many faces, numbered from 1.
    Plain(u32),
    /// Its faces are −1, 0 and 1.
    Fudge,
    /// It has two faces or more. On the top one it is rolled again, and that is added.
    Exploding(u32),
}

/// Which dice of a group count. The highest or the lowest are at least one, and fewer than all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Keep {
    All,
    Highest(u32),
    Lowest(u32),
}

impl Dice {
    pub fn fixed(amount: i64) -> Self {
        Self { groups: Vec::new(), bonus: amount }
    }

    /// One die.
    pub fn die(faces: u32) -> Self {
        Self::plain(1, faces)
    }

    /// The sum of `count` ordinary dice.
    pub fn plain(count: u32, faces: u32) -> Self {
        Self { groups: vec![Group { count, die: Die::Plain(faces), keep: Keep::All, subtracted: false }], bonus: 0 }
    }

    /// The lowest and the highest sum, before a negative one counts as 0. Both can occur.
    pub fn sums(&self) -> (i64, i64) {
        let mut lowest = self.bonus;
        let mut highest = self.bonus;
        for group in &self.groups {
            let (least, most) = group.die.extremes();
            let kept = i64::from(group.kept());
            if group.subtracted {
                lowest -= kept * most;
                highest -= kept * least;
            } else {
                lowest += kept * least;
                highest += kept * most;
            }
        }
        (lowest, highest)
    }

    /// How far the highest sum is above the lowest.
    pub fn span(&self) -> i64 {
        let (lowest, highest) = self.sums();
        highest - lowest
    }

    /// Whether every die counts, and is as likely to show one of its values as another.
    pub fn is_even(&self) -> bool {
        self.groups.iter().all(|group| group.keep == Keep::All && !matches!(group.die, Die::Exploding(_)))
    }

    /// One random sum, which may be below 0.
    pub fn throw(&self, random: &mut fastrand::Rng) -> i64 {
        let mut sum = self.bonus;
        for group in &self.groups {
            let thrown = group.throw(random);
            sum += if group.subtracted { -thrown } else { thrown };
        }
        sum
    }
}

impl Group {
    /// How many of its dice count.
    pub fn kept(self) -> u32 {
        match self.keep {
            Keep::All => self.count,
            Keep::Highest(kept) | Keep::Lowest(kept) => kept,
        }
    }

    fn throw(self, random: &mut fastrand::Rng) -> i64 {
        let throws = (0..self.count).map(|_| self.die.throw(random));
        if self.keep == Keep::All {
            return throws.sum();
        }
        let mut throws: Vec<i64> = throws.collect();
        throws.sort_unstable();
        if let Keep::Highest(_) = self.keep {
            throws.reverse();
        }
        throws[..self.kept() as usize].iter().sum()
    }
}

impl Die {
    /// Its lowest and its highest value.
    pub fn extremes(self) -> (i64, i64) {
        match self {
            Self::Plain(faces) => (1, faces.into()),
            Self::Fudge => (-1, 1),
            Self::Exploding(faces) => (1, i64::from(faces) * i64::from(EXPLOSIONS + 1)),
        }
    }

    /// How many whole numbers there are from its lowest value to its highest.
    pub fn width(self) -> i64 {
        let (lowest, highest) = self.extremes();
        highest - lowest + 1
    }

    fn throw(self, random: &mut fastrand::Rng) -> i64 {
        match self {
            Self::Plain(faces) => random.u32(1..=faces).into(),
            Self::Fudge => random.i64(-1..=1),
            Self::Exploding(faces) => {
                let mut sum = 0;
                for _ in 0..=EXPLOSIONS {
                    let face = random.u32(1..=faces);
                    sum += i64::from(face);
                    if face < faces {
                        break;
                    }
                }
                sum
            }
        }
    }
}

impl fmt::Display for Dice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A roll may not start with a minus sign, so a bonus of 0 leads one that would.
        let bonus_leads = self.groups.first().is_none_or(|group| group.subtracted);
        if bonus_leads {
            write!(f, "{}", self.bonus.max(0))?;
        }
        for (index, group) in self.groups.iter().enumerate() {
            if group.subtracted {
                f.write_str("-")?;
            } else if index > 0 {
                f.write_str("+")?;
            }
            if group.count > 1 {
                write!(f, "{}", group.count)?;
            }
            match group.die {
                Die::Plain(faces) => write!(f, "d{faces}")?,
                Die::Fudge => f.write_str("dF")?,
                Die::Exploding(faces) => write!(f, "d{faces}!")?,
            }
            match group.keep {
                Keep::All => {}
                Keep::Highest(kept) => write!(f, "kh{kept}")?,
                Keep::Lowest(kept) => write!(f, "kl{kept}")?,
            }
        }
        if self.bonus < 0 || (self.bonus > 0 && !bonus_leads) {
            write!(f, "{:+}", self.bonus)?;
        }
        Ok(())
    }
}
