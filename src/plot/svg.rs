//! A figure as SVG.

use svg::Document;
use svg::node::element::{Circle, Group, Line, Polygon, Polyline, Rectangle, Text};
use svg::node::{Node, Value};
use unicode_width::UnicodeWidthStr;

use super::marks::{Mark, Place};
use super::{Figure, Panel};

/// The palette of Okabe and Ito, which colour-blind readers can tell apart. Dashes help in print.
const COLOURS: [&str; 7] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"];
const DASHES: [&str; 4] = ["none", "7 3", "none", "2 3"];
const INK: &str = "#222222";
const OUTLIER: &str = "#e31a1c";
const GREY: &str = "#666666";
/// Roughly the width of a character, and the height of a line.
const CHARACTER: f64 = 7.5;
const LINE: f64 = 20.0;
const GAP: f64 = 12.0;

/// A panel's place on the page.
#[derive(Clone, Copy)]
struct Frame {
    left: f64,
    top: f64,
    width: f64,
    height: f64,
}

/// What the axes may take up.
struct Room {
    most_ticks: usize,
    /// For the numbers to the left of the panels, and for slanted ones below them.
    left: f64,
    below: f64,
    /// For a label.
    letters: usize,
}

impl Frame {
    fn at(self, [x, y]: Place) -> Place {
        [self.left + x * self.width, self.top + (1.0 - y) * self.height].map(|value| (100.0 * value).round() / 100.0)
    }

    fn points(self, places: &[Place]) -> String {
        places.iter().map(|&place| self.at(place)).map(|[x, y]| format!("{x},{y}")).collect::<Vec<_>>().join(" ")
    }
}

impl Figure {
    /// The picture as an SVG document.
    pub fn to_svg(&self) -> String {
        let (width, height) = match self.aspect {
            _ if self.side > 1 => [(760.0 / self.side as f64).round().max(130.0); 2].into(),
            Some(aspect) => (420.0 / aspect.max(1.0), 420.0 * aspect.min(1.0)),
            None => (480.0, 340.0),
        };
        let most_ticks = if self.side == 1 { 7 } else { 5 };
        let labelled = self.panels.iter().filter(|panel| self.shows_y(panel));
        let tick_room = widest(labelled.flat_map(|panel| panel.y.ticks(most_ticks)).map(|(_, text)| text));
        let below = self.panels.iter().filter(|panel| self.side > 1 && self.shows_x(panel));
        let slant_room = 0.6 * widest(below.flat_map(|panel| panel.x.ticks(most_ticks)).map(|(_, text)| text));
        let room = Room { most_ticks, left: tick_room, below: slant_room, letters: (height / CHARACTER) as usize };
        let captions = self.captions_for(room.letters);
        let frame = |row: usize, column: usize| Frame {
            left: tick_room + 2.2 * LINE + column as f64 * (width + GAP),
            top: GAP + row as f64 * (height + GAP),
            width,
            height,
        };
        let [right, bottom] = frame(self.side - 1, self.side - 1).at([1.0, 0.0]);
        let legend_left = if self.side == 1 { right } else { frame(0, self.side - 2).at([1.0, 0.0])[0] } + 2.0 * GAP;
        let legend_right = if self.legend.is_empty() { 0.0 } else { legend_left + 36.0 + widest(self.legend.iter()) };
        let legend_rows = if self.side == 1 { usize::MAX } else { ((self.side - 1) as f64 * height / LINE) as usize };
        let page_width =
            (right + 2.0 * GAP).max(legend_right + GAP).max(frame(0, 0).left + widest(captions.iter())).ceil();
        let page_height = (bottom + room.below + (2.8 + captions.len() as f64) * LINE).ceil();

        let mut page = Document::new()
            .set("viewBox", (0, 0, page_width, page_height))
            .set("width", page_width)
            .set("height", page_height)
            .set("font-family", "Helvetica, Arial, sans-serif")
            .set("font-size", 13)
            .set("fill", INK)
            .add(Rectangle::new().set("width", "100%").set("height", "100%").set("fill", "white"));
        for panel in &self.panels {
            let frame = frame(panel.row, panel.column);
            page.append(self.axes(panel, frame, &room));
            let weight = if panel.has_few_points() { 1.6 } else { 1.0 };
            panel.marks.iter().for_each(|mark| page.append(draw(mark, frame, weight)));
        }
        for (series, label) in self.legend.iter().enumerate().take(legend_rows) {
            let y = GAP + (series as f64 + 0.5) * LINE;
            page.append(stroke(
                Polyline::new().set("points", format!("{legend_left},{y} {},{y}", legend_left + 26.0)),
                series,
            ));
            page.append(text(label, [legend_left + 34.0, y + 4.5], "start"));
        }
        for (index, caption) in captions.iter().enumerate() {
            let place = [frame(0, 0).left, bottom + room.below + (3.3 + index as f64) * LINE];
            page.append(text(caption, place, "start").set("fill", GREY).set("font-size", 12));
        }
        format!("{page}\n")
    }

    fn axes(&self, panel: &Panel, frame: Frame, room: &Room) -> Group {
        let mut group = Group::new();
        let number = |value: &str, place, anchor| {
            let is_name = value.parse::<f64>().is_err();
            text(&value.replace('-', if is_name { "-" } else { "−" }), place, anchor).set("font-size", 12)
        };
        let is_slanted = self.side > 1;
        let x_ticks = if is_slanted {
            panel.x.ticks(room.most_ticks)
        } else {
            panel.x.ticks_within((frame.width / CHARACTER) as usize)
        };
        for (share, value) in x_ticks {
            let [x, y] = frame.at([share, 0.0]);
            group.append(line([x, y], frame.at([share, 1.0]), "#ececec"));
            group.append(line([x, y], [x, y + 4.0], INK));
            if self.shows_x(panel) && is_slanted {
                let [x, y] = [x + 4.0, y + 13.0];
                group.append(number(&value, [x, y], "end").set("transform", format!("rotate(-45 {x} {y})")));
            } else if self.shows_x(panel) {
                group.append(number(&value, [x, y + 18.0], "middle"));
            }
        }
        let has_scale = self.side == 1 || panel.row != panel.column;
        for (share, value) in panel.y.ticks(room.most_ticks).into_iter().filter(|_| has_scale) {
            let [x, y] = frame.at([0.0, share]);
            group.append(line([x, y], frame.at([1.0, share]), "#ececec"));
            group.append(line([x - 4.0, y], [x, y], INK));
            if self.shows_y(panel) {
                group.append(number(&value, [x - 7.0, y + 4.0], "end"));
            }
        }
        if self.shows_x(panel) {
            let [x, y] = frame.at([0.5, 0.0]);
            group.append(text(&self.label_within(&panel.x, room.letters), [x, y + room.below + 2.0 * LINE], "middle"));
        }
        if self.shows_y(panel) {
            let [x, y] = [frame.left - room.left - LINE, frame.at([0.0, 0.5])[1]];
            let label = self.label_within(&panel.y, room.letters);
            group.append(text(&label, [x, y], "middle").set("transform", format!("rotate(-90 {x} {y})")));
        }
        let corners = frame.points(&[[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]]);
        group.add(Polygon::new().set("points", corners).set("fill", "none").set("stroke", INK).set("stroke-width", 0.8))
    }
}

fn draw(mark: &Mark, frame: Frame, weight: f64) -> Box<dyn Node> {
    let disc = |place, radius: f64| {
        let [x, y] = frame.at(place);
        Circle::new().set("cx", x).set("cy", y).set("r", radius)
    };
    let area = |places: &[Place]| Polygon::new().set("points", frame.points(places));
    let size = if frame.width > 300.0 { 1.0 } else { 0.7 };
    match mark {
        Mark::Point(place) => {
            disc(*place, 1.8 * size * weight).set("fill", GREY).set("fill-opacity", 0.45 * weight).into()
        }
        Mark::Outlier(place) => {
            disc(*place, 3.0 * size).set("fill", OUTLIER).set("stroke", INK).set("stroke-width", 0.6).into()
        }
        Mark::Trace(series, places) => {
            let line = stroke(Polyline::new().set("points", frame.points(places)), *series);
            line.set("stroke-width", 0.7).set("stroke-opacity", 0.6).into()
        }
        Mark::Bar(left, right) => area(&[[left[0], 0.0], *left, *right, [right[0], 0.0]]).set("fill", "#d4d4d4").into(),
        Mark::Line(series, places) => stroke(Polyline::new().set("points", frame.points(places)), *series).into(),
        Mark::Region(series, places) => area(places).set("fill", colour(*series)).set("fill-opacity", 0.13).into(),
        Mark::Mean(series, place) => disc(*place, 3.0 * size).set("fill", colour(*series)).into(),
    }
}

fn colour(series: usize) -> &'static str {
    COLOURS[series % COLOURS.len()]
}

fn stroke(line: Polyline, series: usize) -> Polyline {
    line.set("fill", "none")
        .set("stroke", colour(series))
        .set("stroke-width", 1.8)
        .set("stroke-linejoin", "round")
        .set("stroke-dasharray", DASHES[series % DASHES.len()])
}

fn line([x1, y1]: Place, [x2, y2]: Place, colour: &str) -> Line {
    Line::new().set("x1", x1).set("y1", y1).set("x2", x2).set("y2", y2).set("stroke", colour).set("stroke-width", 0.8)
}

fn text(content: &str, [x, y]: Place, anchor: impl Into<Value>) -> Text {
    Text::new(content).set("x", x).set("y", y).set("text-anchor", anchor)
}

fn widest(texts: impl Iterator<Item = impl AsRef<str>>) -> f64 {
    CHARACTER * texts.map(|text| text.as_ref().width()).max().unwrap_or(0) as f64
}
