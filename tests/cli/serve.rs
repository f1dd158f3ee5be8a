//! `calibra serve`, as its requests see it. `tests/live.py` uses the page in a browser.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::project::{Project, ROAD};

struct Server {
    child: Child,
    host: String,
    token: String,
}

impl Server {
    fn start(project: &Project, arguments: &str) -> Self {
        let mut command = project.command(&format!("serve --no-open --quiet {arguments}"));
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut address = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut address).unwrap();
        let ["http:", "", host, token, "\n"] = address.split('/').collect::<Vec<_>>()[..] else { panic!("{address}") };
        Self { child, host: host.to_owned(), token: token.to_owned() }
    }

    /// The status and the body of the answer to a request with these first lines.
    fn send(&self, head: &str, body: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let rest = format!("Content-Type: application/json\r\nContent-Length: {}\r\nConnection: close", body.len());
        stream.write_all(format!("{head}\r\n{rest}\r\n\r\n{body}").as_bytes()).unwrap();
        let mut answer = String::new();
        // The server may reset a connection whose request it has not read to the end.
        stream.read_to_string(&mut answer).ok();
        (answer[9..12].parse().unwrap(), answer.split_once("\r\n\r\n").unwrap().1.to_owned())
    }

    fn head(&self, method: &str, path: &str) -> String {
        format!("{method} /{}/{path} HTTP/1.1\r\nHost: {}", self.token, self.host)
    }

    fn act(&self, action: &Value) -> (u16, String) {
        self.send(&self.head("POST", "act"), &action.to_string())
    }

    /// The markup of one part of a level's page, or of the overview.
    fn part(&self, level: &str, part: &str) -> String {
        let (_, view) = self.send(&self.head("GET", &format!("view?level={level}")), "");
        serde_json::from_str::<Value>(&view).unwrap()["parts"][part].as_str().unwrap().to_owned()
    }

    /// The ids of the level called `name`, and of its value with this `key`.
    fn ids(&self, name: &str, key: &str) -> (String, String) {
        let level = last_before(&self.part("", "list"), "id=\"item-", &format!("<span>{name}</span>"));
        let value = last_before(&self.part(&level, "values"), "data-value=\"", &format!("data-key=\"{key}\""));
        (level, value)
    }

    fn set(&self, name: &str, key: &str, typed: &str) {
        let (level, value) = self.ids(name, key);
        assert_eq!(self.act(&json!({"action": "set", "level": level, "value": value, "typed": typed})).0, 200);
    }

    fn list(&self) -> String {
        last_before(&self.part("", "changes"), "data-list=\"", "<li")
    }

    fn save(&self, list: &str) -> (u16, String) {
        self.act(&json!({"action": "save", "list": list}))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

/// The value of the last such `attribute` before a `mark`.
fn last_before(markup: &str, attribute: &str, mark: &str) -> String {
    let (before, _) = markup.split_once(mark).unwrap_or_else(|| panic!("no {mark} in {markup}"));
    before.rsplit_once(attribute).unwrap().1.split('"').next().unwrap().to_owned()
}

#[test]
fn only_its_own_page_is_answered() {
    let project = Project::level(ROAD);
    let server = Server::start(&project, "");
    let Server { host, token, .. } = &server;
    assert!(host.starts_with("127.0.0.1:") && token.len() == 32);
    assert_ne!(*token, Server::start(&project, "").token);
    let port = &host["127.0.0.1:".len()..];
    let (level, value) = server.ids("a", "lives");
    let set = json!({"action": "set", "level": level, "value": value, "typed": "5"}).to_string();
    for (method, name, body) in [("GET", "", ""), ("GET", "page.js", ""), ("GET", "view", ""), ("POST", "act", &set)] {
        let own = server.head(method, name);
        for head in [
            own.replace(&format!("/{token}"), ""),
            own.replace(token, &token[1..]),
            own.replace(token, &format!("{token}0")),
            own.replace(host, &format!("game.invalid:{port}")),
            own.replace(host, &format!("127.0.0.1.game.invalid:{port}")),
            own.replace(host, "127.0.0.1"),
            format!("{own}\r\nOrigin: http://game.invalid"),
            format!("{own}\r\nOrigin: http://127.0.0.1:1"),
            format!("{own}\r\nOrigin: null"),
        ] {
            let (status, answer) = server.send(&head, body);
            assert!(status == 403 && !answer.contains(token), "{head}");
        }
        assert!(server.part("", "bar").contains("Nothing to save"));
        assert_eq!(server.send(&format!("{own}\r\nOrigin: http://{host}"), body).0, 200);
        assert_eq!(server.send(&own.replace("127.0.0.1", "localhost"), body).0, 200);
    }
    assert!(server.part("", "bar").contains("1 unsaved value"));
}

#[test]
fn a_request_names_only_a_value_of_its_level_and_is_small() {
    let project = Project::new(&[("levels/a.toml", ROAD), ("levels/b.toml", ROAD)]);
    let server = Server::start(&project, "");
    let (level, value) = server.ids("a", "lives");
    let (_, of_other_level) = server.ids("b", "lives");
    for (level, value) in [(&*level, "lives"), (&level, &of_other_level), ("levels/a.toml", &value), ("", "")] {
        let (status, answer) = server.act(&json!({"action": "set", "level": level, "value": value, "typed": "5"}));
        assert!(status == 409 && answer.contains("no such value"), "{answer}");
    }
    for path in ["levels/a.toml", "../levels/a.toml", "%2e%2e/levels/a.toml"] {
        assert_eq!(server.send(&server.head("GET", path), "").0, 404);
    }
    let long = "1".repeat(9000);
    assert_eq!(server.act(&json!({"action": "set", "level": level, "value": value, "typed": long})).0, 413);
    assert_eq!(server.send(&server.head("GET", &format!("view?search={long}")), "").0, 414);
    assert_eq!(server.act(&json!({"action": "save", "list": "", "path": "x"})).0, 422);
    assert!(server.part("", "bar").contains("Nothing to save"));
}

#[test]
fn saving_at_once_after_an_editor_loses_nothing() {
    let project = Project::level(ROAD);
    let server = Server::start(&project, "");
    server.set("a", "lives", "3");
    let list = server.list();
    project.edit("levels/a.toml", "lives = 2", "lives = 4");
    let (status, answer) = server.save(&list);
    assert!(status == 409 && answer.contains("nothing was written"), "{answer}");
    assert!(server.part("", "changes").contains("The file has changed from 2 to 4"));

    let list = server.list();
    project.edit("levels/a.toml", "kind", "# A note.\nkind");
    assert_eq!(server.save(&list).0, 200);
    assert_eq!(project.read("levels/a.toml"), format!("# A note.\n{}", ROAD.replace("lives = 2", "lives = 3")));
}

#[test]
fn a_game_is_saved_as_tuning_writes_it() {
    let project = Project::game();
    project.run("init").exits(0);
    let before = project.read("data/Enemies.json");
    let server = Server::start(&project, "--time-limit 0");
    let level = last_before(&server.part("", "list"), "id=\"item-", "<b class");
    let key = last_before(&server.part(&level, "values"), "data-key=\"", "Enemies.json");
    let value = last_before(&server.part(&level, "values"), "data-value=\"", "Enemies.json");
    for (typed, status) in [("7.5", 409), ("77", 200)] {
        server.act(&json!({"action": "set", "level": level, "value": value, "typed": typed}));
        assert_eq!(server.save(&server.list()).0, status, "{key} = {typed}");
    }
    let after = project.read("data/Enemies.json");
    let differences = before.split([',', '[']).zip(after.split([',', '['])).filter(|(old, new)| old != new);
    assert_eq!(differences.map(|(_, new)| new).collect::<Vec<_>>(), ["77"]);
}

#[test]
fn a_taken_port_and_a_wrong_path_are_told() {
    let project = Project::level(ROAD);
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    let run = project.run(&format!("serve --no-open --port {port}"));
    assert!(run.exits(2).err.contains(&format!("port {port} is taken")) && run.err.contains("--port"), "{run:?}");
    assert!(project.run("serve --no-open nowhere").exits(2).err.contains("nowhere"));
    assert!(Project::new(&[]).run("serve --no-open").exits(2).err.contains("init"));
}
