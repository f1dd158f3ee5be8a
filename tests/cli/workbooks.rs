//! Workbooks as tables and as maps. `tests/cases/workbooks/make.py` writes those that real programs have saved.

use std::fmt::Write as _;
use std::fs;
use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::project::{Project, REPOSITORY, column, has_all};

const SAVED: [&str; 3] = ["libreoffice/game.xlsx", "libreoffice/game.xls", "libreoffice/game.ods"];
const RULES: &str = "things_columns.hp = 'Max HP'\ncombat.hit = 'd1000 <= 1000 * a.aim'";

fn archive(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A workbook of `sheets`, each with its name and its rows of XML. They may refer to one `shared` text.
fn book(sheets: &[(&str, &str)], shared: &str, settings: &str) -> Vec<u8> {
    let link = |id: &str, kind: &str, target: &str| {
        let kind = format!("http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}");
        format!("<Relationship Id='{id}' Type='{kind}' Target='{target}'/>")
    };
    let mut parts = Vec::new();
    let mut links = String::new();
    let mut names = String::new();
    for (name, rows) in sheets {
        links += &link(name, "worksheet", &format!("worksheets/{name}.xml"));
        write!(names, "<sheet name='{name}' sheetId='{}' r:id='{name}'/>", parts.len() + 1).unwrap();
        parts.push((
            format!("xl/worksheets/{name}.xml"),
            format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
        ));
    }
    let root = link("r", "officeDocument", "xl/workbook.xml");
    parts.extend([
        ("_rels/.rels".into(), format!("<Relationships>{root}</Relationships>")),
        ("xl/_rels/workbook.xml.rels".into(), format!("<Relationships>{links}</Relationships>")),
        ("xl/workbook.xml".into(), format!("<workbook><sheets>{names}</sheets>{settings}</workbook>")),
        ("xl/sharedStrings.xml".into(), format!("<sst><si><t>{shared}</t></si></sst>")),
    ]);
    archive(&parts.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect::<Vec<_>>())
}

/// A workbook with one sheet, `Foes`.
fn xlsx_of(rows: &str, shared: &str) -> Vec<u8> {
    book(&[("Foes", rows)], shared, "")
}

/// The same, from lines with commas between their cells.
pub fn xlsx(table: &str) -> Vec<u8> {
    xlsx_of(&rows_of(table), "")
}

/// The XML of such lines. A cell that starts with `=` is a formula, and the rest of it is the stored value.
fn rows_of(table: &str) -> String {
    let mut rows = String::new();
    for line in table.lines() {
        rows += "<row>";
        for cell in line.split(',') {
            match cell.strip_prefix('=') {
                Some(value) => write!(rows, "<c><f>Z1</f><v>{value}</v></c>").unwrap(),
                None => write!(rows, "<c t='inlineStr'><is><t>{cell}</t></is></c>").unwrap(),
            }
        }
        rows += "</row>";
    }
    rows
}

/// An archive of so many parts, each of which unpacks to a megabyte.
fn of_many_parts(parts: usize) -> Vec<u8> {
    let mut one = ZipArchive::new(Cursor::new(archive(&[("part", &" ".repeat(1 << 20))]))).unwrap();
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..parts {
        zip.raw_copy_file_rename(one.by_index_raw(0).unwrap(), index.to_string()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn ods_of(rows: &str) -> Vec<u8> {
    archive(&[
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", "<manifest:manifest/>"),
        ("content.xml", &format!("<table:table table:name='Foes'>{rows}</table:table>")),
    ])
}

fn saved() -> Project {
    let project = Project::new(&[]);
    project.copy_from(&format!("{REPOSITORY}/tests/cases/workbooks"), ".");
    for name in ["rat", "orc", "Kröte", "newt", "imp"] {
        project.write(&format!("levels/{name}.toml"), format!("kind = 'energy'\nlives = 1\nencounters = ['{name}']"));
    }
    project
}

fn game(things: &str, heroes: &str) -> Project {
    let project = saved();
    project.write("calibra.toml", format!("things_file = '{things}'\nheroes_file = '{heroes}'\n{RULES}"));
    project
}

#[test]
fn a_workbook_gives_what_its_export_gives() {
    let results = |project: &Project| {
        let rows = project.rows("");
        ["status", "required", "win_chance"].map(|key| column(&rows, key))
    };
    let export = game("libreoffice/game-Monsters.csv", "libreoffice/game-Heroes.csv");
    let expected = results(&export);
    assert_eq!(expected[0].matches("optimal").count(), 3, "{expected:?}");
    for book in SAVED {
        let project = game(book, &format!("{book}#heroes"));
        assert_eq!(results(&project), expected, "{book}");
        project.run("solve --level newt").complains(&[&format!("{book}:9"), "sheet `Monsters`, cell D9", "is a date"]);
        project.run("solve --level imp").complains(&["cell C10", "#DIV/0!"]);
    }
}

#[test]
fn a_formula_that_was_never_worked_out_harms_only_its_row() {
    let project = game("game.xlsx#Monsters", "game.xlsx#Heroes");
    assert_eq!(project.values("--level rat"), game(SAVED[0], "game.xlsx#Heroes").values("--level rat"));
    project.run("solve --level orc").complains(&["cell C6", "no stored value", "save it"]);
}

#[test]
fn a_sheet_may_be_a_map() {
    let project = saved();
    let solve = |map: &str| {
        project.write("cave.toml", format!("kind = 'dungeon'\nmap_file = '{map}'"));
        project.run("solve cave.toml --format value")
    };
    assert_eq!(solve("libreoffice/game-Cave.csv").out, "8\n");
    for book in SAVED.into_iter().chain(["game.xlsx"]) {
        assert_eq!(solve(&format!("{book}#Cave #1")).out, "8\n");
        solve(&format!("{book}#Heroes")).complains(&["sheet `Heroes`, cell A1"]);
        solve(&format!("{book}#Cave")).complains(&["no sheet called `Cave`", "did you mean `Cave #1`?"]);
    }
    project.run("legend 'game.xlsx#Heroes'").exits(0).prints(&["knight"]);
}

fn with_table(name: &str, bytes: &[u8]) -> Project {
    let level = "kind = 'energy'\nlives = 1\nenergy = 4\nencounters = ['rat']";
    let project = Project::new(&[("calibra.toml", &format!("things_file = '{name}'")), ("levels/a.toml", level)]);
    project.write(name, bytes);
    project
}

#[test]
fn a_zero_that_a_script_has_stored_for_a_formula_is_no_value() {
    let with = |cell: &str, settings: &str| {
        with_table("t.xlsx", &book(&[("Foes", &rows_of(&format!("name,damage\nrat,{cell}")))], "", settings))
    };
    let by_script = "<calcPr calcId='124519' fullCalcOnLoad='1'/>";
    with("=0", by_script).run("solve").complains(&["cell B2", "no stored value"]);
    assert_eq!(with("=2", by_script).values(""), "3");
    assert_eq!(with("=0", "<calcPr calcId='124519'/>").values(""), "1");
}

#[test]
fn a_formula_without_a_value_is_refused_in_a_list_by_rank_and_as_a_key() {
    for (header, keys) in [
        ("armor.0", "combat = { damage = 'a.damage - b.armor', defaults = { armor = 0 } }"),
        ("key", "combat = {}\nthings_columns.drops = 'key'"),
    ] {
        let project = with_table("t.xlsx", &xlsx(&format!("name,hp,damage,{header}\nrat,10,1,=")));
        project.write("calibra.toml", format!("things_file = 't.xlsx'\nheroes.knight.damage = 5\n{keys}"));
        project.run("solve").complains(&["cell D2", "no stored value"]);
    }
}

#[test]
fn a_first_sheet_that_is_no_table_leads_to_the_others() {
    for notes in ["", "Read me"] {
        let sheets = book(&[("Notes", &rows_of(notes)), ("Foes", &rows_of("name,damage\nrat,3"))], "", "");
        let project = with_table("t.xlsx", &sheets);
        project.run("solve").complains(&["sheet `Notes`", "in another sheet"]);
        project.edit("calibra.toml", "t.xlsx", "t.xlsx#Foes");
        assert_eq!(project.values(""), "4");
    }
}

#[test]
fn a_file_may_have_a_name_that_looks_like_a_sheet() {
    assert_eq!(with_table("t.xls#Foes.csv", b"name,damage\nrat,3").values(""), "4");
}

#[test]
fn a_map_is_a_change_only_if_its_own_sheet_has_changed() {
    let game = |damage: u32, cell: i32| {
        let foes = rows_of(&format!("name,damage\nrat,{damage}"));
        book(&[("Foes", &foes), ("Cave", &rows_of(&format!("0,rat,{cell}")))], "", "")
    };
    let project = with_table("t.xlsx", &game(3, -1));
    project.write("levels/a.toml", "kind = 'dungeon'\nmap_file = '../t.xlsx#Cave'");
    project.commit();
    for (damage, cell, result) in [(5, -1, "5 → 7"), (3, -5, "5 → 9"), (5, -5, "5 → 11")] {
        project.write("t.xlsx", game(damage, cell));
        let run = project.run("diff HEAD");
        run.prints(&[result]);
        assert_eq!(run.out.contains("things.rat.damage"), damage != 3, "{}", run.out);
        assert_eq!(run.out.contains("the map"), cell != -1, "{}", run.out);
    }
}

#[test]
fn text_with_the_ending_of_a_workbook_is_a_sheet_and_a_damaged_workbook_is_named() {
    assert_eq!(with_table("t.xls", b"name\tdamage\nrat\t5").values(""), "6");
    for book in SAVED {
        let bytes = fs::read(format!("{REPOSITORY}/tests/cases/workbooks/{book}")).unwrap();
        with_table(book, &bytes[..bytes.len() / 2]).run("solve").complains(&[book, "damaged"]);
    }
}

#[test]
fn values_are_tried_in_a_workbook_and_never_written_there() {
    let book = xlsx("Foes\nname,damage\nrat,5");
    let project = with_table("t.xlsx", &book);
    assert_eq!(project.values("--set things.rat.damage=1,2"), "2 3");
    let run = project.run("tune --vary things.rat.damage=1..5 --write");
    has_all(&run.exits(1).err, &["`things.rat.damage` to 3 in t.xlsx, sheet `Foes`, cell B3"]);
    assert_eq!(fs::read(project.path("t.xlsx")).unwrap(), book);

    project.commit();
    project.write("t.xlsx", xlsx("Foes\nname,damage\nrat,3"));
    project.run("check").exits(0);
    project.run("diff HEAD").prints(&["things.rat.damage", "5 → 3", "t.xlsx"]);
    project.run("impact").exits(0).prints(&["rat"]);
}

#[test]
fn two_sheets_of_one_workbook_are_varied_together() {
    let project = game(SAVED[2], &format!("{}#Heroes", SAVED[2]));
    for name in ["newt", "imp"] {
        fs::remove_file(project.path(&format!("levels/{name}.toml"))).unwrap();
    }
    project.write("levels/rat.toml", "kind = 'energy'\nlives = 1\nencounters = ['rat']\nexpect.required = [1, 1]");
    let run = project.run("tune --level rat --vary things.rat.hp=2,4 --vary heroes.knight.damage=2");
    run.exits(0).prints(&["things.rat.hp 4 → 2", "`Monsters`, cell C5", "`Heroes`, cell C2"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_small_file_that_stands_for_a_huge_workbook_is_refused_in_little_memory() {
    let saved = |name: &str| fs::read(format!("{REPOSITORY}/tests/cases/workbooks/{name}")).unwrap();
    let long = "x".repeat(100_000);
    let repeated = |rows: u32, columns: u32, text: &str| {
        let cell = format!("table:number-columns-repeated='{columns}' office:value-type='string'");
        ods_of(&format!(
            "<table:table-row table:number-rows-repeated='{rows}'><table:table-cell {cell}>\
             <text:p>{text}</text:p></table:table-cell></table:table-row>"
        ))
    };
    for (name, bytes) in [
        ("t.xlsx", saved("far.xlsx")),
        ("t.xls", saved("libreoffice/far.xls")),
        ("t.ods", saved("libreoffice/far.ods")),
        ("t.xlsx", xlsx_of("<row><c r='XFD1048576'><v>1</v></c></row>", "")),
        ("t.xlsx", of_many_parts(4_000)),
        ("t.xlsx", xlsx_of(&"<row><c t='s'><v>0</v></c></row>".repeat(50_000), &long)),
        ("t.ods", repeated(6_000, 16_000, "x")),
        ("t.ods", repeated(1_000, 1_000, &long)),
        ("t.ods", repeated(1_000, 1_000, "<text:s text:c='30000'/>")),
    ] {
        with_table(name, &bytes).run_after("ulimit -d 250000", "solve", b"").complains(&[name, "past the limit"]);
    }
}
