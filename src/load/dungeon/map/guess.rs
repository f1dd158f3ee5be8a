//! What a name in a map plainly says that it is.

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

/// In lower case and without a plural `s`. The better of two guesses for a start or a goal comes first.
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

/// A name without its letter case, spaces, numbering and plural.
fn stem(name: &str) -> String {
    let name = name.to_lowercase().replace(|c: char| c.is_ascii_digit() || " _-.".contains(c), "");
    name.strip_suffix('s').unwrap_or(&name).to_owned()
}

/// The guess for a name, and its place among the words that give that guess.
pub fn of_name(name: &str) -> Option<(Guess, usize)> {
    let listed = |name: &str| {
        WORDS.iter().find_map(|&(guess, words)| Some((guess, words.split(' ').position(|word| word == name)?)))
    };
    let name = stem(name);
    let ends = ["layer", "tile", "object"].iter().filter_map(|end| name.strip_suffix(end));
    let mut cores = ends.chain(["is", "has"].iter().filter_map(|start| name.strip_prefix(start)));
    listed(&name)
        .or_else(|| cores.find_map(|core| listed(&stem(core))))
        .or(name.ends_with("wall").then_some((Guess::WallPicture, 0)))
}

/// Whether a property says that something is not solid, as `collides=false` does.
pub fn is_passable(name: &str, value: &str) -> bool {
    value.eq_ignore_ascii_case("false") && matches!(of_name(name), Some((Guess::Wall, _)))
}

/// The same for `collides=true`, `walkable=false` or `type=Player`.
pub fn of_property(name: &str, value: &str) -> Option<(Guess, usize)> {
    match (stem(name).as_str(), value.trim().to_lowercase().as_str()) {
        ("walkable" | "passable", "false" | "0") => Some((Guess::Wall, 0)),
        ("type" | "kind" | "clas" | "name", value) => of_name(value),
        (_, "true" | "1") => of_name(name).filter(|&(guess, _)| guess == Guess::Wall),
        _ => None,
    }
}
