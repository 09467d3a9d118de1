//! A figure as Braille dots, of which each character holds 2 × 4.

use drawille::{Canvas, PixelColor};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::marks::{Mark, Place};
use super::{Figure, Panel, Subject};

/// Each series also has a symbol at its mean, so that colour is never needed.
const SYMBOLS: &[u8] = b"123456789abc";
const COLOURS: [PixelColor; 5] =
    [PixelColor::BrightBlue, PixelColor::Yellow, PixelColor::Cyan, PixelColor::Magenta, PixelColor::Red];

const BLOCKS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

/// Holds the second cell of a wide letter until the end.
const COVERED: char = '\0';

/// A panel's place, in characters. Its axes lie just outside.
#[derive(Clone, Copy)]
struct Frame {
    left: usize,
    top: usize,
    width: usize,
    height: usize,
}

impl Frame {
    fn dot(self, [x, y]: Place) -> [u32; 2] {
        let along = |start: usize, length: usize, share: f64| {
            (start + (share.clamp(0.0, 1.0) * (length - 1) as f64).round() as usize) as u32
        };
        [along(2 * self.left, 2 * self.width, x), along(4 * self.top, 4 * self.height, 1.0 - y)]
    }

    fn character(self, place: Place) -> [usize; 2] {
        let [x, y] = self.dot(place);
        [x as usize / 2, y as usize / 4]
    }
}

impl Figure {
    /// The picture as text, within so many `columns` and `rows` if it can be. It has colours if standard output is a terminal.
    pub fn to_terminal(&self, columns: usize, rows: usize) -> String {
        let most_ticks = if self.side == 1 { 6 } else { 4 };
        let labelled = self.panels.iter().filter(|panel| self.shows_y(panel));
        let margin =
            labelled.flat_map(|panel| panel.y.ticks(most_ticks)).map(|(_, text)| text.len()).max().unwrap_or(0) + 1;
        let width = (columns.saturating_sub(margin + 2) / self.side).clamp(8, if self.side == 1 { 66 } else { 32 }) - 1;
        // The prompt, the labels below and the captions take their rows first.
        let spare = rows.saturating_sub(3 + self.legend.len() + self.captions_for(width).len());
        let most_height = (spare / self.side).saturating_sub(2).max(if self.side == 1 { 6 } else { 3 });
        // A character is twice as high as it is wide.
        let wanted =
            self.aspect.map_or(if self.side == 1 { (width / 4).max(6) } else { (width / 3).max(4) }, |aspect| {
                (width as f64 * aspect / 2.0) as usize
            });
        let height = wanted.clamp(2, most_height);
        let width = self.aspect.map_or(width, |aspect| ((2.0 * height as f64 / aspect).round() as usize).max(4));
        let mut canvas = Canvas::new(0, 0);
        for panel in &self.panels {
            let (left, top) = (margin + 1 + panel.column * (width + 1), 1 + panel.row * (height + 2));
            let frame = Frame { left, top, width, height };
            self.draw_axes(&mut canvas, panel, frame, most_ticks);
            let are_bold = panel.has_few_points();
            // Symbols go last, since dots would replace them.
            let (means, others): (Vec<_>, Vec<_>) = panel.marks.iter().partition(|mark| {
                matches!(mark, Mark::Mean(..) | Mark::Outlier(_)) || (are_bold && matches!(mark, Mark::Point(_)))
            });
            others.into_iter().chain(means).for_each(|mark| self.draw(&mut canvas, mark, frame, panel, are_bold));
        }
        let bottom = self.side * (height + 2) + 2;
        for (series, label) in self.legend.iter().enumerate() {
            let y = 4 * (bottom + series) as u32 + 1;
            canvas.line_colored(0, y, 5, y, colour(series));
            write(&mut canvas, [4, bottom + series], &format!("{} {label}", self.symbol(series)));
        }
        let lines = canvas.rows().into_iter().chain(self.captions_for(width));
        lines
            .map(|line| format!("{}\n", line.replace(COVERED, "").trim_end()))
            .skip_while(|line| line == "\n")
            .collect()
    }

    fn symbol(&self, series: usize) -> char {
        SYMBOLS.get(series).filter(|_| self.legend.len() > 1).map_or('+', |&symbol| symbol.into())
    }

    fn draw_axes(&self, canvas: &mut Canvas, panel: &Panel, frame: Frame, most_ticks: usize) {
        let Frame { left, top, width, height } = frame;
        (top..top + height).for_each(|row| write(canvas, [left - 1, row], "│"));
        write(canvas, [left - 1, top + height], &format!("└{}", "─".repeat(width)));
        for (share, text) in panel.x.ticks_within(width) {
            let [column, _] = frame.character([share, 0.0]);
            write(canvas, [column, top + height], "┬");
            if self.shows_x(panel) && text.width() <= width {
                let start = column.saturating_sub(text.width() / 2).clamp(left, left + width - text.width());
                write(canvas, [start, top + height + 1], &text);
            }
        }
        if self.shows_x(panel) {
            let label = self.label_within(&panel.x, width);
            write(canvas, [left + (width - label.width()) / 2, top + height + 2], &label);
        }
        if self.shows_y(panel) {
            write(canvas, [0, top - 1], &self.label_within(&panel.y, width));
            for (share, text) in panel.y.ticks(most_ticks) {
                write(canvas, [left - 2 - text.len(), frame.character([0.0, share])[1]], &format!("{text} ┤"));
            }
        }
    }

    fn draw(&self, canvas: &mut Canvas, mark: &Mark, frame: Frame, panel: &Panel, are_bold: bool) {
        let mut line = |from: Place, to: Place, series: Option<usize>| {
            let ([x1, y1], [x2, y2]) = (frame.dot(from), frame.dot(to));
            match series {
                Some(series) => canvas.line_colored(x1, y1, x2, y2, colour(series)),
                None => canvas.line(x1, y1, x2, y2),
            }
        };
        match mark {
            Mark::Point(place) if are_bold => write(canvas, frame.character(*place), "o"),
            Mark::Point(place) => line(*place, *place, None),
            Mark::Outlier(place) => write(canvas, frame.character(*place), "×"),
            Mark::Bar(left, right) => {
                let [first, last] = [left, right].map(|corner| (corner[0] * frame.width as f64).round() as usize);
                let eighths = ((left[1] * 8.0 * frame.height as f64).round() as usize).max(1);
                for row in 0..eighths.div_ceil(8) {
                    let block = BLOCKS[(eighths - 8 * row).min(8) - 1].to_string();
                    write(
                        canvas,
                        [frame.left + first.min(frame.width - 1), frame.top + frame.height - 1 - row],
                        &block.repeat((last - first).max(1)),
                    );
                }
            }
            // Dotted, so that the mean stands out.
            Mark::Trace(series, places) | Mark::Region(series, places) if panel.subject == Subject::Band => {
                for ends in places.windows(2) {
                    let (from, to) = (frame.dot(ends[0]), frame.dot(ends[1]));
                    let ([x1, y1], [x2, y2]) = (from.min(to), from.max(to));
                    let height = |x: u32| {
                        (f64::from(y1)
                            + (f64::from(y2) - f64::from(y1)) * f64::from(x - x1) / f64::from((x2 - x1).max(1)))
                        .round() as u32
                    };
                    (x1..=x2).filter(|x| x % 2 == 0).for_each(|x| canvas.set_colored(x, height(x), colour(*series)));
                }
            }
            Mark::Line(series, places) => places.windows(2).for_each(|ends| line(ends[0], ends[1], Some(*series))),
            // Shading would hide the curves. An ellipse has its outline, and an interval gets its ends.
            Mark::Region(series, places) if panel.subject == Subject::Density => {
                let ends = places.windows(2);
                ends.clone().take(1).chain(ends.last()).for_each(|end| line(end[0], end[1], Some(*series)));
                let peak = places[places.len() / 2];
                if self.legend.len() > 1 {
                    let [column, row] = frame.character(peak);
                    write(
                        canvas,
                        [column, (row + 1).min(frame.top + frame.height - 1)],
                        &self.symbol(*series).to_string(),
                    );
                }
            }
            Mark::Region(..) | Mark::Trace(..) => {}
            Mark::Mean(series, place) => write(canvas, frame.character(*place), &self.symbol(*series).to_string()),
        }
    }
}

fn colour(series: usize) -> PixelColor {
    COLOURS[series % COLOURS.len()]
}

fn write(canvas: &mut Canvas, [column, row]: [usize; 2], text: &str) {
    let cells = |letter: char| [letter, COVERED].into_iter().take(letter.width().unwrap_or(1).max(1));
    canvas.text(2 * column as u32, 4 * row as u32, 400, &String::from_iter(text.chars().flat_map(cells)));
}
