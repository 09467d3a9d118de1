//! What one cell holds: a number as any locale writes it, a missing value, or text.

use std::borrow::Cow;

use crate::format::number::{is_missing, parse};
use crate::format::table::record::BadCell;

/// What stands between a number's whole part and its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    /// 1,234.5
    Point,
    /// 1.234,5
    Comma,
}

#[derive(Clone, Debug)]
pub struct Cell<'a> {
    pub text: Cow<'a, [u8]>,
    pub is_quoted: bool,
}

enum Reading {
    /// A number with one meaning, the decimal mark that it implies, and whether its digits are grouped.
    Number(f64, Option<DecimalMark>, bool),
    /// A number such as 1,234: its value if that mark is the decimal one, and if it is not.
    Either(DecimalMark, f64, f64),
    Missing,
    Text,
}

/// How a file reads a point or comma before exactly three digits: as the decimal mark, as
/// grouping, or, where that is `None`, not at all.
#[derive(Clone, Copy, Debug)]
pub struct Marks {
    point_is_decimal: Option<bool>,
    comma_is_decimal: Option<bool>,
    is_between_commas: bool,
    /// Whether a decimal comma was seen or given, and not only inferred from points such as those of 100.200.300.
    is_comma_certain: bool,
}

/// Whether a spreadsheet would run this text, also once it has lost any leading apostrophes.
pub fn is_formula(text: &str) -> bool {
    let bare = text.trim_start_matches(['\'', ' ']);
    bare.starts_with(['=', '+', '-', '@', '\t', '\r'])
        && !matches!(bare, "-" | "+")
        && !parse(text.as_bytes()).is_some_and(f64::is_finite)
}

impl Cell<'_> {
    pub fn is_blank(&self) -> bool {
        self.text.trim_ascii().is_empty()
    }

    pub fn is_number(&self) -> bool {
        matches!(self.reading(), Reading::Number(..) | Reading::Either(..))
    }

    pub fn is_text(&self) -> bool {
        matches!(self.reading(), Reading::Text)
    }

    /// Such as `9O`, `1..5` or `5%`, but not `O2`, `2nd` or `2024-01`.
    pub fn is_mistyped_number(&self) -> bool {
        let text = self.text.strip_prefix(b"-").or(self.text.strip_prefix(b"$")).unwrap_or(&self.text);
        let is_in_number = |pair: &[u8]| b"0123456789.,; OolI%".contains(&pair[1]) || pair == b";-";
        text.first().is_some_and(u8::is_ascii_digit) && text.windows(2).all(is_in_number)
    }

    /// The text, without the apostrophe that keeps a spreadsheet from running it.
    pub fn label(&self) -> String {
        let text = String::from_utf8_lossy(&self.text);
        text.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(&text).to_owned()
    }

    pub fn number(&self, marks: Marks) -> Result<f64, BadCell> {
        match self.reading() {
            Reading::Number(value, ..) => Ok(value),
            Reading::Either(mark, decimal, grouped) => {
                let is_decimal =
                    if mark == DecimalMark::Point { marks.point_is_decimal } else { marks.comma_is_decimal };
                let value = is_decimal.map(|is_decimal| if is_decimal { decimal } else { grouped });
                value.ok_or(BadCell::Ambiguous)
            }
            Reading::Missing => Err(BadCell::Missing),
            Reading::Text => Err(BadCell::Text),
        }
    }

    fn reading(&self) -> Reading {
        let text = self.text.trim_ascii();
        if let Some(value) = parse(text) {
            return with_one_mark(text, DecimalMark::Point, value);
        }
        if let Some(value) = with_decimal_comma(text) {
            return with_one_mark(text, DecimalMark::Comma, value);
        }
        if is_missing(text) { Reading::Missing } else { decorated(text).unwrap_or(Reading::Text) }
    }
}

impl DecimalMark {
    fn symbol(self) -> u8 {
        if self == Self::Point { b'.' } else { b',' }
    }

    fn other(self) -> Self {
        if self == Self::Point { Self::Comma } else { Self::Point }
    }
}

fn with_decimal_comma(text: &[u8]) -> Option<f64> {
    let comma = text.iter().position(|&byte| byte == b',')?;
    let mut buffer = [0; 32];
    let copy = if text.len() <= buffer.len() { &mut buffer[..text.len()] } else { &mut vec![0; text.len()] };
    copy.copy_from_slice(text);
    copy[comma] = b'.';
    let is_between_digits = text[..comma].last()?.is_ascii_digit() && text.get(comma + 1)?.is_ascii_digit();
    parse(copy).filter(|_| is_between_digits)
}

fn with_one_mark(text: &[u8], mark: DecimalMark, value: f64) -> Reading {
    let Some(place) = text.iter().position(|&byte| byte == mark.symbol()) else {
        return Reading::Number(value, None, false);
    };
    let is_grouped = text.len() == place + 4 && are_groups(unsigned(text).split(|&byte| byte == mark.symbol()));
    if is_grouped {
        Reading::Either(mark, value, (value * 1e3).round())
    } else {
        Reading::Number(value, Some(mark), false)
    }
}

fn unsigned(text: &[u8]) -> &[u8] {
    text.strip_prefix(b"-").or(text.strip_prefix("−".as_bytes())).or(text.strip_prefix(b"+")).unwrap_or(text)
}

/// One to three digits that do not start with 0, then threes.
fn are_groups<'a>(mut groups: impl Iterator<Item = &'a [u8]>) -> bool {
    let is_digits = |group: &[u8]| group.iter().all(u8::is_ascii_digit);
    groups.next().is_some_and(|first| matches!(first, [b'1'..=b'9', rest @ ..] if rest.len() < 3 && is_digits(rest)))
        && groups.all(|group| group.len() == 3 && is_digits(group))
}

/// A number with a typographic minus or padding, or with its thousands grouped.
fn decorated(text: &[u8]) -> Option<Reading> {
    let original = str::from_utf8(text).ok().filter(|text| !text.starts_with(char::is_alphabetic))?;
    if !original.is_ascii() {
        let plain =
            original.trim().replace('−', "-").replace(['\u{a0}', '\u{202f}', '\u{2009}'], " ").replace('’', "'");
        return plain.is_ascii().then(|| Cell { text: plain.as_bytes().into(), is_quoted: false }.reading());
    }
    let grouping = *text.iter().find(|byte| b".,' ".contains(byte))?;
    let last = text.iter().rposition(|byte| b".,".contains(byte)).filter(|&last| text[last] != grouping);
    let (whole, fraction) = last.map_or((text, &[][..]), |last| (&text[..last], &text[last + 1..]));
    if !are_groups(unsigned(whole).split(|&byte| byte == grouping)) || !fraction.iter().all(u8::is_ascii_digit) {
        return None;
    }
    let digits = whole.iter().filter(|&&byte| byte != grouping).chain(b".").chain(fraction);
    let mark = [DecimalMark::Point, DecimalMark::Comma]
        .into_iter()
        .find(|mark| last.is_some_and(|last| text[last] == mark.symbol()) || grouping == mark.other().symbol());
    Some(Reading::Number(parse(&Vec::from_iter(digits.copied()))?, mark, b".,".contains(&grouping)))
}

impl Marks {
    pub fn given(mark: DecimalMark) -> Self {
        let is_point = mark == DecimalMark::Point;
        Self {
            point_is_decimal: Some(is_point),
            comma_is_decimal: Some(!is_point),
            is_between_commas: false,
            is_comma_certain: !is_point,
        }
    }

    /// Learns from the cells that have only one meaning.
    pub fn seen_in<'a>(cells: impl Iterator<Item = &'a Cell<'a>>, separator: u8) -> Self {
        let (mut has_point, mut has_comma, mut has_groups, mut is_comma_certain) = (false, false, false, false);
        for cell in cells {
            if let Reading::Number(_, mark, is_grouped) = cell.reading() {
                has_point |= mark == Some(DecimalMark::Point);
                has_comma |= mark == Some(DecimalMark::Comma);
                has_groups |= is_grouped;
                is_comma_certain |= mark == Some(DecimalMark::Comma) && cell.text.contains(&b',');
            }
        }
        let (point_is_decimal, comma_is_decimal) = match (has_point, has_comma) {
            (true, false) if has_groups || separator == b',' => return Self::given(DecimalMark::Point),
            (false, true) if has_groups => return Self { is_comma_certain, ..Self::given(DecimalMark::Comma) },
            (false, true) => (None, Some(true)),
            (true, false) => (Some(true), None),
            // Semicolons go with decimal commas, so there a point may well group thousands.
            _ if separator == b';' => (None, Some(true)),
            _ => (Some(true), None),
        };
        Self { point_is_decimal, comma_is_decimal, is_between_commas: separator == b',', is_comma_certain }
    }

    /// The value of a cell whose text would mean something else, or nothing, among numbers with decimal points.
    pub fn local_number(self, text: &str) -> Option<Result<f64, BadCell>> {
        let cell = Cell { text: text.as_bytes().into(), is_quoted: false };
        let is_local = self.comma_is_decimal == Some(true)
            && (self.is_comma_certain || text.contains(','))
            && match cell.reading() {
                // Between commas, `"1,2"` may as well be a list, and it is read alike anywhere.
                Reading::Number(_, mark, is_grouped) => {
                    mark == Some(DecimalMark::Comma) && (is_grouped || !self.is_between_commas)
                }
                reading => matches!(reading, Reading::Either(..)),
            };
        is_local.then(|| cell.number(self)).filter(|value| value.as_ref().ok() != parse(&cell.text).as_ref())
    }

    /// A mark that is always the decimal one.
    pub fn usual(self) -> Option<u8> {
        let marks = [(self.point_is_decimal, b'.'), (self.comma_is_decimal, b',')];
        marks.into_iter().find(|&(is_decimal, _)| is_decimal == Some(true)).map(|(_, mark)| mark)
    }
}
