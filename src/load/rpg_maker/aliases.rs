//! Respells the names in a project's or a level's file as the keys of the game's tables: `"#12"` becomes `"Fire"`.

use super::names::{Names, Register, shared_name};
use crate::load::toml::{Key, Node, Site, Source, Value};
use crate::support::error::Result;
use crate::support::words::{plain_key, quote};

/// What a name in some place of a file stands for.
#[derive(Clone, Copy)]
enum Sort {
    Hero,
    Thing,
    Action,
    Supply,
    Condition,
}

/// What the keys of the table to which `steps` lead are names of.
fn sort_of_keys(steps: &[&str]) -> Option<Sort> {
    match steps {
        ["heroes"] => Some(Sort::Hero),
        ["things"] => Some(Sort::Thing),
        ["actions"] | ["heroes" | "things", _, "actions" | "learns"] => Some(Sort::Action),
        ["supplies"] | ["actions", _, "cost"] => Some(Sort::Supply),
        ["conditions"] | ["actions", _, "inflict" | "cure" | "lasts"] => Some(Sort::Condition),
        _ => None,
    }
}

/// What the text to which `steps` lead is a name of. The items of lists are no steps.
fn sort_of_text(steps: &[&str]) -> Option<Sort> {
    match steps {
        ["party"] | ["parties", _] => Some(Sort::Hero),
        ["encounters"] | ["encounters", .., "fight" | "thing" | "one_of"] | ["things", _, "like"] => Some(Sort::Thing),
        ["heroes" | "things", _, "actions" | "basic_attack"]
        | ["heroes" | "things", _, "tactics", "use"]
        | ["actions", _, "like" | "then"]
        | ["encounters", .., "rest"] => Some(Sort::Action),
        ["actions", _, "cure"] | ["conditions", _, "blocks" | "opposite"] => Some(Sort::Condition),
        _ => None,
    }
}

impl Names {
    fn registers(&self, sort: Sort) -> Vec<&Register> {
        match sort {
            Sort::Hero => vec![&self.actors],
            Sort::Thing => vec![&self.enemies],
            Sort::Action => vec![&self.skills, &self.items],
            Sort::Supply => vec![&self.items],
            Sort::Condition => vec![&self.states],
        }
    }

    /// The keys of all the records that `text` could mean.
    fn meanings(&self, sort: Sort, text: &str) -> Vec<String> {
        let mut keys = Vec::new();
        for register in self.registers(sort) {
            match register.find(text) {
                Some(id) => keys.push(register.of(id)),
                None => keys.extend(register.called(text).iter().map(|&id| register.of(id))),
            }
        }
        keys
    }

    /// The key that `text` stands for. A name that the game lacks may be the designer's own, and stays as it is.
    fn key_for(&self, sort: Sort, text: &str) -> Result<String> {
        let is_pool = matches!(sort, Sort::Supply) && matches!(&*plain_key(text), "mp" | "tp");
        match &self.meanings(sort, text)[..] {
            _ if is_pool => Ok(text.to_owned()),
            [] => Ok(text.to_owned()),
            [key] => Ok(key.clone()),
            keys => Err(shared_name(text, keys)),
        }
    }

    /// Respells all the names in the `root` of a project or a level, which stands in `source`.
    pub fn respell(&self, root: &mut Node, source: &Source) -> Result<()> {
        self.respell_inside(root, &[], source)
    }

    /// A key from the command line, respelt. A name that is in doubt stays as it is.
    pub fn respelt(&self, key: &Key) -> Key {
        let steps = key.steps();
        Key::new(steps.iter().enumerate().map(|(index, &step)| {
            let name = sort_of_keys(&steps[..index]).and_then(|sort| self.key_for(sort, step).ok());
            name.unwrap_or_else(|| step.to_owned())
        }))
    }

    fn respell_inside(&self, node: &mut Node, steps: &[&str], source: &Source) -> Result<()> {
        // A mode has the keys of its level.
        let steps = if let ["modes", _] = steps { &[] } else { steps };
        match &mut node.value {
            Value::Text(text) => {
                if let Some(sort) = sort_of_text(steps) {
                    *text = self.key_for(sort, text).map_err(|error| error.at(source.place(node.span.clone())))?;
                }
            }
            Value::List(items) => {
                for item in items {
                    self.respell_inside(item, steps, source)?;
                }
            }
            Value::Table(entries) => {
                if let Some(sort) = sort_of_keys(steps) {
                    self.respell_keys(sort, entries, source)?;
                }
                for (key, inner) in entries {
                    self.respell_inside(inner, &[steps, &[&plain_key(key)]].concat(), source)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn respell_keys(&self, sort: Sort, entries: &mut [(String, Node)], source: &Source) -> Result<()> {
        for index in 0..entries.len() {
            let (text, node) = &entries[index];
            let key = self.key_for(sort, text).map_err(|error| error.at(source.place(node.key_span.clone())))?;
            if entries[..index].iter().any(|(earlier, _)| *earlier == key) {
                let cause = format!("{} is given twice, by its name and by its number", quote(&key));
                return Err(Site { source, node }.key_error(cause).fix("keep one"));
            }
            entries[index].0 = key;
        }
        Ok(())
    }
}
