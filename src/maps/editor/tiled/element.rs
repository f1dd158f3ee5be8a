//! One of Tiled's files as a tree of XML elements, of bounded depth.

use std::collections::BTreeMap;

use quick_xml::XmlVersion;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::damaged;
use crate::maps::editor::on_line;
use crate::maps::editor::shape::Point;
use crate::support::error::{Error, Result};
use crate::support::words::{clip, quote};

/// How deep elements may be nested. With this limit, all that reads the tree may recurse.
const DEEPEST: usize = 64;
/// How far from the origin anything may lie, in pixels or in tiles.
const FARTHEST: f64 = 1e9;

#[derive(Debug, Default, PartialEq)]
pub struct Element {
    pub name: String,
    pub attributes: BTreeMap<String, String>,
    pub children: Vec<Element>,
    pub text: String,
    /// Where it starts, in an XML file.
    pub line: Option<usize>,
}

impl Element {
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    /// An attribute, which is empty if it is missing.
    pub fn get(&self, attribute: &str) -> &str {
        self.attributes.get(attribute).map_or("", String::as_str)
    }

    pub fn has(&self, attribute: &str) -> bool {
        self.attributes.contains_key(attribute)
    }

    pub fn set(&mut self, attribute: &str, value: impl Into<String>) {
        self.attributes.insert(attribute.to_owned(), value.into());
    }

    pub fn children_named(&self, name: &str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    /// Its first child with this name.
    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name == name)
    }

    /// Its class, which some versions of Tiled call its type.
    pub fn class(&self) -> &str {
        if self.get("type").is_empty() { self.get("class") } else { self.get("type") }
    }

    /// An attribute that is a number, which is 0 if it is missing.
    pub fn number(&self, attribute: &str) -> Result<f64> {
        let Some(text) = self.attributes.get(attribute) else { return Ok(0.0) };
        number(text).ok_or_else(|| self.unfit(attribute))
    }

    /// Two attributes that are numbers, such as `x` and `y`.
    pub fn pair(&self, first: &str, second: &str) -> Result<[f64; 2]> {
        Ok([self.number(first)?, self.number(second)?])
    }

    /// An attribute that must be there, and be a whole number of at least `least`.
    pub fn whole(&self, attribute: &str, least: i32) -> Result<i32> {
        match number(self.get(attribute)) {
            Some(number) if number.fract() == 0.0 && number >= least.into() => Ok(number as i32),
            _ => Err(self.unfit(attribute)),
        }
    }

    /// The corners of a polygon or a polyline.
    pub fn points(&self) -> Result<Vec<Point>> {
        let point = |pair: &str| pair.split_once(',').and_then(|(x, y)| Some([number(x)?, number(y)?]));
        let points: Option<Vec<_>> = self.get("points").split_ascii_whitespace().map(point).collect();
        points.filter(|points| !points.is_empty()).ok_or_else(|| self.unfit("points"))
    }

    fn unfit(&self, attribute: &str) -> Error {
        self.blame(damaged(match self.attributes.get(attribute) {
            Some(value) => {
                format!("`{attribute}` is {}, which is not a fitting number within ±{FARTHEST}", quote(value))
            }
            None => format!("`{attribute}` is missing"),
        }))
    }

    /// Drops its line numbers. A tile or a template is blamed in errors on the map, where those would mislead.
    pub fn forget_lines(&mut self) {
        self.line = None;
        for child in &mut self.children {
            child.forget_lines();
        }
    }

    /// Names this element in an error.
    pub fn blame(&self, error: Error) -> Error {
        let mut title = self.name.clone();
        if let Some(name) = [self.get("name"), self.get("type")].into_iter().find(|name| !name.is_empty()) {
            title = format!("{title} {}", quote(name));
        }
        if self.has("id") {
            title = format!("{title} (id {})", clip(self.get("id"), 20));
        }
        on_line(error.about(title), self.line)
    }

    /// The root of an XML document.
    pub fn parse(text: &str) -> Result<Self> {
        let mut reader = quick_xml::Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        Self::read_root(&mut reader, text.as_bytes()).map_err(|error| {
            let before = &text[..text.floor_char_boundary(reader.buffer_position() as usize)];
            error.on_line(1 + before.matches('\n').count())
        })
    }

    fn read_root(reader: &mut quick_xml::Reader<&[u8]>, text: &[u8]) -> Result<Self> {
        // The elements whose end has not come yet, the outermost first.
        let mut open: Vec<Self> = Vec::new();
        let mut lines = LineCounter { text, counted: 0, line: 1 };
        loop {
            match reader.read_event().map_err(not_xml)? {
                Event::Start(_) if open.len() == DEEPEST => {
                    return Err(Error::invalid(format!("it is nested too deeply, past the limit of {DEEPEST} levels"))
                        .fix("use fewer groups inside one another"));
                }
                Event::Start(tag) => {
                    let start = (reader.buffer_position() as usize).saturating_sub(tag.len());
                    open.push(Self { line: Some(lines.line_at(start)), ..Self::opened_by(&tag).map_err(not_xml)? });
                }
                Event::Text(text) if let Some(element) = open.last_mut() => element.text += &text.xml10_content(),
                Event::CData(text) if let Some(element) = open.last_mut() => element.text += &text.xml10_content(),
                Event::GeneralRef(name) if let Some(element) = open.last_mut() => {
                    let reference = format!("&{};", &*name);
                    element.text += &unescape(&reference).map_err(not_xml)?;
                }
                Event::End(_) => {
                    let Some(element) = open.pop() else { continue };
                    let element = Self { text: element.text.trim().to_owned(), ..element };
                    match open.last_mut() {
                        Some(parent) => parent.children.push(element),
                        None => return Ok(element),
                    }
                }
                Event::Eof if open.is_empty() => return Err(damaged("it is neither XML nor JSON")),
                Event::Eof => return Err(damaged("it ends too early")),
                _ => {}
            }
        }
    }

    fn opened_by(tag: &BytesStart) -> quick_xml::Result<Self> {
        let mut element = Self::named(tag.name().as_ref());
        // The check for repeated attributes takes quadratic time.
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute?;
            element.set(attribute.key.as_ref(), attribute.normalized_value(XmlVersion::Implicit1_0)?);
        }
        Ok(element)
    }
}

/// Gives the lines of positions that only move forward, and looks at each byte once.
struct LineCounter<'a> {
    text: &'a [u8],
    counted: usize,
    line: usize,
}

impl LineCounter<'_> {
    fn line_at(&mut self, position: usize) -> usize {
        let position = position.clamp(self.counted, self.text.len());
        self.line += self.text[self.counted..position].split(|&byte| byte == b'\n').count() - 1;
        self.counted = position;
        self.line
    }
}

fn not_xml(error: impl Into<quick_xml::Error>) -> Error {
    damaged(format!("it is not XML: {}", clip(&error.into().to_string(), 200)))
}

fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.abs() <= FARTHEST)
}
