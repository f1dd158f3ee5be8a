//! The examples and the links in the README and the docs.
//!
//! Each page runs in a copy of the example campaign, or of the example game if it is about RPG Maker. The copy is
//! committed to Git if the page compares with that. A `toml` block whose first line is `# path/name.toml` is saved as
//! that file, and must load. In a `console` block each `$ calibra …` is run, and must print what follows it, where a
//! line of `…` stands for any lines.

use std::fs;
use std::path::{Path, PathBuf};

use crate::project::{Project, REPOSITORY};

fn pages_in(folder: &Path) -> Vec<PathBuf> {
    let mut pages = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            pages.extend(pages_in(&path));
        } else if path.extension().is_some_and(|ending| ending == "md") {
            pages.push(path);
        }
    }
    pages
}

fn all_pages() -> Vec<PathBuf> {
    let mut pages = pages_in(&Path::new(REPOSITORY).join("docs"));
    pages.push(Path::new(REPOSITORY).join("README.md"));
    pages
}

fn read(page: &Path) -> String {
    fs::read_to_string(page).unwrap().replace("\r\n", "\n")
}

/// A page without its blocks of code.
fn prose(page: &Path) -> String {
    read(page).split("```").step_by(2).collect()
}

/// The anchor that GitHub gives a heading.
fn anchor_of(heading: &str) -> String {
    let mut anchor = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    anchor.retain(|character| character.is_alphanumeric() || character == '-' || character == '_');
    anchor
}

/// Whether a link on this page leads to a file, and to one of its headings if it names any.
fn resolves(page: &Path, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { page.to_owned() } else { page.parent().unwrap().join(file) };
    if !target.exists() {
        return false;
    }
    anchor.is_empty() || prose(&target).lines().any(|line| line.starts_with('#') && anchor_of(line) == anchor)
}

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
    let examples: usize = all_pages().iter().map(|page| run_page(&read(page))).sum();
    assert!(examples >= 60, "only {examples} examples were found");
}

#[test]
fn every_link_leads_to_a_file_and_its_heading() {
    let mut links = 0;
    let mut broken = Vec::new();
    for page in all_pages() {
        let text = prose(&page);
        for rest in text.split("](").skip(1) {
            let (link, _) = rest.split_once(')').unwrap();
            if link.contains("://") {
                continue;
            }
            links += 1;
            if !resolves(&page, link) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "these links lead nowhere: {broken:#?}");
    assert!(links >= 100, "only {links} links were found");
}
