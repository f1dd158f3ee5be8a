//! Files as people, Windows and spreadsheets save them.

use crate::project::{NORTH_POLE, PRINCESS, Project, ROAD, column, utf16, windows_1252};

fn encodings(text: &str) -> [Vec<u8>; 4] {
    let crlf = text.replace('\n', "\r\n");
    [format!("\u{feff}{text}").into(), utf16(&crlf), windows_1252(text), crlf.into()]
}

#[test]
fn every_input_in_every_encoding() {
    for encoding in 0..4 {
        let project = Project::new(&[]);
        for (name, text) in [
            ("calibra.toml", "things_file = 'bêtes.csv'\nlegend.'é' = 'fée'\n"),
            ("bêtes.csv", "name,damage\nfée,d6\n"),
            ("levels/1.toml", "kind = 'energy'\nlives = 1\nencounters = ['fée']\n"),
            ("levels/2.toml", "kind = 'dungeon'\nmap_file = 'ma carte.csv'\n"),
            ("levels/ma carte.csv", "-1,fée\n#,-2\n"),
            ("levels/3.toml", "kind = 'dungeon'\nmoves = 'four-way'\nmap_file = 'p.TXT'\n"),
            ("levels/p.TXT", "SéG\n###\n"),
            ("levels/4.toml", "kind = 'dungeon'\nmoves = 'four-way'\nmap = '''\n  Sé# \n  #éG\n  '''\n"),
            ("levels/5.toml", NORTH_POLE),
        ] {
            project.write(name, &encodings(text)[encoding]);
        }
        assert_eq!(project.values("--horizon 10"), "7 10 7 13 10");
        assert_eq!(project.feed("judge energy", &encodings("1 2\n-3 -4\n")[encoding]).out, "8\n");
        assert_eq!(project.feed("judge dungeon", &encodings("-1 -2\n-3 -4\n")[encoding]).out, "8\n");
    }
}

#[test]
fn a_picture_of_windows_symbols_is_not_taken_for_another_script() {
    let level = "kind = 'dungeon'\nmoves = 'four-way'\nmap_file = 'p.txt'\nlegend = { '¤' = -1, '¦' = 'wall' }";
    let project = Project::level(level);
    project.write("levels/p.txt", windows_1252(&format!("S¤¤G\n{}", "#¦¦#\n".repeat(30))));
    assert_eq!(project.values(""), "3");
}

#[test]
fn loose_spellings_mean_the_same() {
    let road = "Kind = 'Energy'\nLIVES = '2'\nEnergy = 12.0\nencounters = [-10.0, '2', '−1', { Heal = 4.0 }, { heal = ' 2 ' }]";
    assert_eq!(column(&Project::level(road).rows(""), "required"), "11");
    for horizon in ["10.0", "'10'", "['10', 10.0]"] {
        assert_eq!(Project::level(&NORTH_POLE.replace("= 30", &format!("= {horizon}"))).values(""), "10");
    }
    assert_eq!(Project::level(&format!("{PRINCESS}moves = 'Right Down'\nMax-Health = 'Start'")).values(""), "7");
}

#[test]
fn what_is_not_toml_is_named() {
    Project::level(&ROAD.replace("-10", "−10")).run("solve").complains(&["a.toml:3", "minus sign"]);
    Project::level("kind = “energy”").run("solve").complains(&["curly quotes"]);
    Project::level("kind\u{a0}= 'energy'").run("solve").complains(&["non-breaking"]);
    Project::level(r#"map_file = "maps\cave.csv""#).run("solve").complains(&["backslash"]);
    let project = Project::new(&[]);
    project.write("levels/a.toml", &utf16(ROAD)[2..]);
    project.run("solve").complains(&["UTF-16"]);
}

#[test]
fn backslashes_in_paths() {
    for path in [r"'maps\tower.csv'", r#""maps\\tower.csv""#, r#""maps\tower.csv""#] {
        let project = Project::new(&[
            ("levels/a.toml", &format!("kind = 'dungeon'\nmap_file = {path}")),
            ("levels/maps/tower.csv", "-4"),
        ]);
        assert_eq!(project.values(""), "5");
    }
}

fn sheet(text: &str, keys: &str) -> Project {
    Project::new(&[
        ("levels/a.toml", &format!("kind = 'dungeon'\nmap_file = 'm.csv'\nthings.goblin.damage = 3\n{keys}")),
        ("levels/m.csv", text),
    ])
}

#[test]
fn sheets() {
    let clean = sheet("-2,0,-3\n-5,#,4\n", "").rows("");
    for text in [
        "-2;;-3\n-5;#;4",
        "−2\t\t−3\n−5\t#\t+4\n",
        "-2,0;0,0;-3,0\n-5,0;#;4,00\n",
        "\"-2.0\",\"\",\" -3 \"\r-5,#,4\r",
        "-2.00E+00,0,-3\n  \n-5,#,4\n",
        "sep=|\n-2||-3\n-5|#|4\n",
        ",,,,\n,-2,,-3,\n,-5,#,4,\n,,,,\n\n",
        "The Marsh; draft 2,,\n,,\n-2,,-3\n-5,#,4\n",
        "Marsh, final\n-2;;-3\n-5;#;4\n",
    ] {
        assert_eq!(sheet(text, "").rows(""), clean, "{text}");
    }
    for labelled in ["1,2,3\n-2,0,-3\n-5,#,4\n", ",0,1,2\n0,-2,,-3\n1,-5,#,4\n"] {
        sheet(labelled, "").run("solve").complains(&["m.csv", "map_labels"]);
        assert_eq!(sheet(labelled, "map_labels = true").rows(""), clean);
    }
    assert_eq!(sheet("1,2,3\n-9,-9,-9", "map_labels = false").values(""), "4");
}

#[test]
fn a_doubtful_sheet_is_never_guessed_at() {
    sheet("-1.000;2\n3;4", "").run("solve").complains(&["m.csv:1", "`-1.000`"]);
    sheet("5,6\n\n7\n8,9", "").run("solve").complains(&["m.csv:3", "ragged"]);
    sheet("gobln,\n3,4", "").run("solve").complains(&["did you mean `goblin`?"]);
    sheet("A,B\n3,4", "").run("solve").complains(&["unknown symbol `A`"]);
    sheet("5,2.5\n3,4", "").run("solve").complains(&["cell [0, 1]"]);
    assert!(sheet("dragon,\n3,4", "").run("solve").err.contains("took `dragon` for a title"));
}
