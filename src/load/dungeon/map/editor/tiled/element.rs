//! One of Tiled's files as a tree of XML elements, of bounded depth.

use std::collections::BTreeMap;

use quick_xml::XmlVersion;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::damaged;
use crate::error::{Error, Result};
use crate::words::{clip, quote};

/// Elements inside one another. Everything that reads the tree may then recurse.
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

    pub fn set(&mut self, attribute: &str, value: impl Into<String>) {
        self.attributes.insert(attribute.to_owned(), value.into());
    }

    pub fn children_named(&self, name: &str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    /// Some versions of Tiled call a class a type.
    pub fn class(&self) -> &str {
        if self.get("type").is_empty() { self.get("class") } else { self.get("type") }
    }

    /// An attribute that is a number, which is 0 if it is missing.
    pub fn number(&self, attribute: &str) -> Result<f64> {
        self.attributes.get(attribute).map_or(Ok(0.0), |text| number(text).ok_or_else(|| self.unfit(attribute)))
    }

    /// An attribute that must be there, and be a whole number of at least `least`.
    pub fn whole(&self, attribute: &str, least: i32) -> Result<i32> {
        let whole = number(self.get(attribute)).filter(|&whole| whole.fract() == 0.0 && whole >= least.into());
        whole.map(|whole| whole as i32).ok_or_else(|| self.unfit(attribute))
    }

    /// The corners of a polygon or a polyline.
    pub fn points(&self) -> Result<Vec<[f64; 2]>> {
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

    /// For an element that errors will be about in another file than its own.
    pub fn forget_lines(&mut self) {
        self.line = None;
        self.children.iter_mut().for_each(Self::forget_lines);
    }

    /// Names this element in an error.
    pub fn blame(&self, error: Error) -> Error {
        let name = ["name", "type"].into_iter().map(|key| self.get(key)).find(|name| !name.is_empty());
        let name = name.map(|name| format!(" {}", quote(name))).unwrap_or_default();
        let id = self.attributes.get("id").map(|id| format!(" (id {})", clip(id, 20))).unwrap_or_default();
        self.line.into_iter().fold(error.about(format!("{}{name}{id}", self.name)), Error::on_line)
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
        let malformed = |error: quick_xml::Error| damaged(format!("it is not XML: {}", clip(&error.to_string(), 200)));
        let mut open: Vec<Self> = Vec::new();
        let (mut line, mut counted) = (1, 0);
        loop {
            match (reader.read_event().map_err(malformed)?, open.len()) {
                (Event::Start(_), DEEPEST) => {
                    return Err(Error::invalid(format!("it is nested too deeply, past the limit of {DEEPEST} levels"))
                        .fix("use fewer groups inside one another"));
                }
                (Event::Start(tag), _) => {
                    let start =
                        (reader.buffer_position() as usize).saturating_sub(tag.len()).clamp(counted, text.len());
                    (line, counted) = (line + text[counted..start].split(|&byte| byte == b'\n').count() - 1, start);
                    open.push(Self { line: Some(line), ..Self::opened_by(&tag).map_err(malformed)? });
                }
                (Event::Text(text), depth @ 1..) => open[depth - 1].text += &text.xml10_content(),
                (Event::CData(text), depth @ 1..) => open[depth - 1].text += &text.xml10_content(),
                (Event::GeneralRef(name), depth @ 1..) => {
                    let reference = format!("&{};", &*name);
                    open[depth - 1].text += &unescape(&reference).map_err(|error| malformed(error.into()))?;
                }
                (Event::End(_), depth @ 1..) => {
                    let element = open.remove(depth - 1);
                    let closed = Self { text: element.text.trim().to_owned(), ..element };
                    match open.last_mut() {
                        Some(parent) => parent.children.push(closed),
                        None => return Ok(closed),
                    }
                }
                (Event::Eof, 0) => return Err(damaged("it is neither XML nor JSON")),
                (Event::Eof, _) => return Err(damaged("it ends too early")),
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

fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.abs() <= FARTHEST)
}
