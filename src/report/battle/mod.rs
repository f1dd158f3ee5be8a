//! What the terminal and the page both say of a battle's runs.

pub mod sentences;
pub mod tables;

/// A share of sampled runs. Only none of them is 0%, and only all of them 100%.
pub fn rough(share: f64) -> String {
    match share * 100.0 {
        ..=0.0 => "0%".to_owned(),
        ..=0.5 => "<1%".to_owned(),
        100.0.. => "100%".to_owned(),
        99.5.. => ">99%".to_owned(),
        percent => format!("{percent:.0}%"),
    }
}

/// A sampled average. Only nothing at all is 0.
fn average(value: f64) -> String {
    match value {
        ..=0.0 => "0".to_owned(),
        ..0.05 => "<0.1".to_owned(),
        ..99.95 => format!("{value:.1}"),
        _ => format!("{value:.0}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_no_runs_are_0_percent_and_only_all_are_100() {
        for runs in 0..=4000 {
            let share = rough(f64::from(runs) / 4000.0);
            assert_eq!((share == "0%", share == "100%"), (runs == 0, runs == 4000), "{runs} runs are {share}");
        }
    }
}
