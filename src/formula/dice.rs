//! A roll of dice, and how it is printed. `notation` reads one.

use std::fmt;

/// A roll such as `2d6+3`, or a fixed amount. A total below 0 counts as 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Dice {
    pub groups: Vec<Group>,
    pub bonus: i64,
}

/// The dice of one size in a roll: the `2d6` of `2d6+3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Group {
    pub count: u32,
    pub faces: u32,
    pub subtracted: bool,
}

impl Dice {
    pub fn fixed(amount: i64) -> Self {
        Self { groups: Vec::new(), bonus: amount }
    }

    /// One die.
    pub fn die(faces: u32) -> Self {
        Self { groups: vec![Group { count: 1, faces, subtracted: false }], bonus: 0 }
    }

    /// The lowest and the highest sum, before a negative one counts as 0.
    pub fn sums(&self) -> (i64, i64) {
        let mut lowest = self.bonus;
        let mut highest = self.bonus;
        for group in &self.groups {
            let least = i64::from(group.count);
            let most = least * i64::from(group.faces);
            if group.subtracted {
                lowest -= most;
                highest -= least;
            } else {
                lowest += least;
                highest += most;
            }
        }
        (lowest, highest)
    }

    /// How far the highest sum is above the lowest.
    pub fn span(&self) -> i64 {
        let (lowest, highest) = self.sums();
        highest - lowest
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
            write!(f, "d{}", group.faces)?;
        }
        if self.bonus < 0 || (self.bonus > 0 && !bonus_leads) {
            write!(f, "{:+}", self.bonus)?;
        }
        Ok(())
    }
}
