//! The examples in the README and the docs.
//!
//! Each page runs in a copy of the example campaign, or of the example game if it is about RPG Maker. The copy is committed to Git if the page compares with that. A `toml` block whose first line is `# path/name.toml` is saved
//! as that file, and must load. In a `console` block each `$ calibra …` is run, and must print what follows it, where
//! a line of `…` stands for any lines.

use std::fs;

use crate::project::{Project, REPOSITORY};

fn matches(expected: &[&str], printed: &[&str]) -> bool {
    match (expected, printed) {
        (["…", rest @ ..], _) => (0..=printed.len()).any(|skipped| matches(rest, &printed[skipped..])),
        ([line, rest @ ..], [found, others @ ..]) => line == found && matches(rest, others),
        _ => expected.is_empty() && printed.is_empty(),
    }
}

/// Runs a page, and gives how many examples it has.
fn run_page(page: &str) -> usize {
    let project = if page.starts_with("# RPG Maker") { Project::game() } else { Project::campaign() };
    let mut examples = 0;
    if page.contains("$ calibra diff") {
        project.commit();
    }
    for block in page.split("```").skip(1).step_by(2) {
        if let Some(text) = block.strip_prefix("toml\n")
            && let Some(name) =
                text.lines().next().and_then(|line| line.strip_prefix("# ")).filter(|name| name.contains(".toml"))
        {
            project.write(name, text);
            project.run(&format!("solve --mode all {name}")).exits(0);
            examples += 1;
        }
        for example in block.strip_prefix("console").iter().flat_map(|block| block.split("\n$ ").skip(1)) {
            let (line, expected) = example.split_once('\n').unwrap_or((example, ""));
            let (input, line) =
                line.strip_prefix("echo ").and_then(|line| line.split_once(" | ")).unwrap_or(("", line));
            let line = line.trim_start_matches("cargo run --release --").trim_start_matches("calibra");
            let run = project.feed(line, input.trim_matches('\''));
            let printed = run.out + &run.err;
            let lines =
                |text: &'_ str| text.trim_end().lines().map(|line| line.trim_end().to_owned()).collect::<Vec<_>>();
            let (expected, found) = (lines(expected), lines(&printed));
            let [expected, found] =
                [&expected, &found].map(|lines| lines.iter().map(String::as_str).collect::<Vec<_>>());
            assert!(matches(&expected, &found), "`calibra{line}` printed:\n{printed}");
            examples += 1;
        }
    }
    examples
}

#[test]
fn the_examples_print_what_the_manual_shows() {
    let docs = fs::read_dir(format!("{REPOSITORY}/docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs
        .filter(|path| path.extension().is_some_and(|ending| ending == "md"))
        .chain([format!("{REPOSITORY}/README.md").into()]);
    let examples: usize = pages.map(|path| run_page(&fs::read_to_string(path).unwrap().replace("\r\n", "\n"))).sum();
    assert!(examples >= 15, "only {examples} examples were found");
}
