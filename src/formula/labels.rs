//! Tells the words that only label an amount, as in `2d6 fire damage`, from those that change it.
//!
//! A game may call its damage anything, so a word is a label unless it is known to matter. Text is in lower case,
//! unless it is called `written`.

/// A label has at most so many words.
const LABEL_WORDS: usize = 3;
/// Words and letters that change any amount.
const QUANTIFIERS: &str = "and or plus minus more less times x twice thrice double doubled triple tripled quadruple \
    quadrupled half halved quarter quartered squared multiplied divided each every apiece per percent pct \
    two three four five six seven eight nine ten dozen twofold threefold fourfold fivefold tenfold \
    hundred hundreds thousand thousands grand million millions billion billions trillion k kk m mil mio mln bn bil \
    d w hd hds ongoing persistent over repeated repeating \
    if unless when while except save failed mod modifier \
    keep kept keeping drop dropped dropping discard highest lowest best worst higher lower advantage disadvantage adv dis disadv \
    reroll rerolls rerolled rerolling explode explodes exploded exploding imploding compounding ended ace aces acing successes \
    mal pro zweimal doppelt halb halbiert vorteil nachteil fois par moitié avantage désavantage \
    por veces doble mitad ventaja desventaja";
/// Words that label a whole roll, as in `+7 vs AC`, and make a part of a sum uncertain, as in `d8 plus 2d6 vs undead`.
const CONDITIONS: &str = "vs versus against gegen contre contra crit crits critical";
/// Words that are a unit on their own, as in `3 rounds`, and make a rate after another word, as in `d6 a round`.
const PERIODS: &str =
    "round rounds turn turns tick ticks second seconds sec minute minutes hour hours level levels lvl";
/// Words that change dice, and leave a plain number as it is.
const ABOUT_DICE: &str = "max maximum maximized maximised maxed min minimum average avg mean crit high low";
/// Words that turn a plain number into a count of dice.
const ABOUT_NUMBERS: &str = "die dice würfel dés dados";
/// Words that change dice, and are also the names of stats, as in `+3 mod`.
const STAT_NAMES: &str = "mod modifier save adv dis successes kh kl dh dl";
/// Letters that dice rollers read straight after the faces, as in `d6e`. After a space they may be a type of damage.
const ROLLER_SUFFIXES: &str = "e r ro rr h l o t";
/// Chinese and Japanese numerals and multipliers, which stand without spaces.
const EASTERN_QUANTIFIERS: [char; 11] = ['十', '百', '千', '万', '萬', '億', '亿', '倍', '回', '次', '半'];
/// The short forms that end a group of dice, and so are no part of its label.
const KEEP_SUFFIXES: [&str; 4] = ["kh", "kl", "dh", "dl"];
/// What may be said of a group of dice in words, with its short form.
const PHRASES: [(&str, &str); 5] =
    [("exploding", "!"), ("keep highest", "kh"), ("keep lowest", "kl"), ("drop highest", "dh"), ("drop lowest", "dl")];

/// Drops the name of a stat after a lone number. `10 DF` is a defence of 10, while `10 dF` and `10DF` are dice.
pub fn without_stat_name(written: &str) -> &str {
    let Some((number, word)) = written.trim().split_once(' ') else { return written };
    let is_name = word == "DF" || STAT_NAMES.split(' ').any(|name| word.eq_ignore_ascii_case(name));
    if is_name && number.parse::<u64>().is_ok() { number } else { written }
}

/// Turns `2d8 keep highest` into `2d8 kh`. After a sum the words stay, since it is not clear which dice they mean.
pub fn with_short_forms(text: &str) -> String {
    let mut text = text.to_owned();
    for (phrase, short) in PHRASES {
        if let Some((before, after)) = text.split_once(phrase)
            && !before.contains(['+', '-'])
            && !after.starts_with(char::is_alphabetic)
        {
            text = format!("{}{short}{after}", before.trim_end_matches([' ', ',']));
        }
    }
    text
}

/// Drops the words after the amount in `text`, unless one of them could change it.
pub fn without_label(text: &str) -> &str {
    let (amount, label) = text.split_at(amount_length(text));
    let ends_well =
        amount.is_empty() || amount.ends_with(|c: char| c.is_alphanumeric() || matches!(c, ')' | '%' | '!'));
    if ends_well && is_label(label, amount) { amount.trim() } else { text.trim() }
}

/// The words that stand after the amount in `text`, with a space before them.
pub fn final_words(text: &str) -> Option<&str> {
    text[amount_length(text)..].strip_prefix(' ').map(str::trim)
}

/// The first word in `text` that may tie an amount to some cases only.
pub fn condition_in(text: &str) -> Option<&str> {
    text.split(|c: char| !c.is_alphabetic()).find(|word| CONDITIONS.split(' ').any(|listed| listed == *word))
}

/// The bytes up to the last number or sign, and the letters after that if they belong to dice: `4df`, `2d20kh`.
fn amount_length(text: &str) -> usize {
    let end = text.trim_end_matches(|c: char| c.is_alphabetic() || c.is_whitespace() || c == '.').len();
    let rest = text[end..].trim_start();
    let word = rest.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    if word.starts_with("df") || KEEP_SUFFIXES.contains(&word) { text.len() - rest.len() + word.len() } else { end }
}

fn is_label(text: &str, amount: &str) -> bool {
    let words: Vec<&str> = text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    if !(1..=LABEL_WORDS).contains(&words.len()) || text.trim_start().starts_with(EASTERN_QUANTIFIERS) {
        return false;
    }
    let has_any = |list: &str| list.split(' ').any(|listed| words.contains(&listed));
    if has_any(QUANTIFIERS)
        || (words.len() > 1 && has_any(PERIODS))
        || words.iter().any(|word| KEEP_SUFFIXES.contains(word))
    {
        return false;
    }
    // The words in `2d6 (max)` stand apart from their amount, which may then be of either sort.
    if amount.is_empty() {
        return !has_any(ABOUT_DICE) && !has_any(ABOUT_NUMBERS);
    }
    if !amount.contains(['d', 'w']) {
        return !has_any(ABOUT_NUMBERS);
    }
    let has_suffix = text.starts_with(words[0]) && ROLLER_SUFFIXES.split(' ').any(|suffix| suffix == words[0]);
    !has_suffix && !has_any(ABOUT_DICE)
}
