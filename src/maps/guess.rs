//! Guesses what something in a map is from its name or its properties, for `calibra legend` and for warnings.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guess {
    Wall,
    /// Something that is drawn as a wall, and may not be solid.
    WallPicture,
    Start,
    Goal,
    Enemy,
    Medkit,
    Key,
    Door,
}

/// A guess, and how doubtful it is. Of two names for a start or a goal, the one with the lower doubt is chosen.
pub type RankedGuess = (Guess, usize);

/// The words that give each guess, the least doubtful first. They are stems, so `boss` is listed as `bos`.
const WORDS: [(Guess, &str); 7] = [
    (
        Guess::Wall,
        "wall collide collision collider collidable colliding solid block blocker blocked blocking obstacle impassable \
         barrier",
    ),
    (Guess::Start, "playerstart playerspawn start startpoint player hero entrance spawnpoint spawn @"),
    (Guess::Goal, "goal exit levelexit levelend finish end stairsdown stair >"),
    (Guess::Enemy, "enemy enemie monster mob bos trap spike lava hazard"),
    (Guess::Medkit, "potion medkit heart health heal"),
    (Guess::Key, "key"),
    (Guess::Door, "door gate lockeddoor"),
];

/// A name in lower case, without separators, digits and a final `s`.
fn stem(name: &str) -> String {
    let name = name.to_lowercase().replace(|c: char| c.is_ascii_digit() || " _-.".contains(c), "");
    name.strip_suffix('s').unwrap_or(&name).to_owned()
}

fn look_up(stem: &str) -> Option<RankedGuess> {
    for (guess, words) in WORDS {
        if let Some(doubt) = words.split(' ').position(|word| word == stem) {
            return Some((guess, doubt));
        }
    }
    None
}

/// The guess for a name such as `Walls`, `WallLayer` or `isSolid`.
pub fn of_name(name: &str) -> Option<RankedGuess> {
    let name = stem(name);
    if let Some(guess) = look_up(&name) {
        return Some(guess);
    }
    let without_suffix = ["layer", "tile", "object"].iter().filter_map(|suffix| name.strip_suffix(suffix));
    let without_prefix = ["is", "has"].iter().filter_map(|prefix| name.strip_prefix(prefix));
    if let Some(guess) = without_suffix.chain(without_prefix).find_map(|core| look_up(&stem(core))) {
        return Some(guess);
    }
    name.ends_with("wall").then_some((Guess::WallPicture, 0))
}

/// The guess for a property such as `collides=true`, `walkable=false` or `type=Player`.
pub fn of_property(name: &str, value: &str) -> Option<RankedGuess> {
    match (stem(name).as_str(), value.trim().to_lowercase().as_str()) {
        ("walkable" | "passable", "false" | "0") => Some((Guess::Wall, 0)),
        ("type" | "kind" | "clas" | "name", value) => of_name(value),
        (_, "true" | "1") => of_name(name).filter(|&(guess, _)| guess == Guess::Wall),
        _ => None,
    }
}

/// Whether a property says that something is not solid, as `collides=false` does.
pub fn is_passable(name: &str, value: &str) -> bool {
    value.eq_ignore_ascii_case("false") && matches!(of_name(name), Some((Guess::Wall, _)))
}
