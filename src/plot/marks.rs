//! What is drawn in a panel, in coordinates that run from 0 to 1.

pub type Place = [f64; 2];

pub enum Mark {
    /// A row of the table.
    Point(Place),
    /// One that lies outside every region.
    Outlier(Place),
    /// A bar of the table's histogram, by its top corners.
    Bar(Place, Place),
    /// A curve, or a segment, of the series with this index.
    Line(usize, Vec<Place>),
    /// A random draw of a series.
    Trace(usize, Vec<Place>),
    /// An ellipse, a band, or the area under a part of a curve.
    Region(usize, Vec<Place>),
    Mean(usize, Place),
}

/// A side of the panel: an axis, and where it is cut.
type Edge = (usize, f64);
const EDGES: [Edge; 4] = [(0, 0.0), (0, 1.0), (1, 0.0), (1, 1.0)];

impl Mark {
    pub fn point((place, is_outside): (Place, bool)) -> Self {
        if is_outside { Self::Outlier(place) } else { Self::Point(place) }
    }

    /// The parts that lie within the panel.
    pub fn clipped(self) -> Vec<Self> {
        let pieces = |line| {
            EDGES.into_iter().fold(vec![line], |lines: Vec<Vec<Place>>, edge| {
                lines.iter().flat_map(|line| cut(line, edge)).collect()
            })
        };
        match self {
            Self::Point(place) | Self::Outlier(place) | Self::Mean(_, place)
                if !EDGES.iter().all(|&edge| is_within(place, edge)) =>
            {
                Vec::new()
            }
            Self::Line(series, line) => pieces(line).into_iter().map(|line| Self::Line(series, line)).collect(),
            Self::Trace(series, line) => pieces(line).into_iter().map(|line| Self::Trace(series, line)).collect(),
            Self::Region(series, mut outline) => {
                for edge in EDGES {
                    if outline.iter().any(|&place| !is_within(place, edge)) {
                        outline.push(outline[0]);
                        outline = cut(&outline, edge).concat();
                    }
                }
                Vec::from_iter((!outline.is_empty()).then_some(Self::Region(series, outline)))
            }
            mark => vec![mark],
        }
    }
}

fn is_within(place: Place, (axis, limit): Edge) -> bool {
    if limit == 0.0 { place[axis] >= 0.0 } else { place[axis] <= 1.0 }
}

/// The stretches of a line on the inner side of an edge.
fn cut(line: &[Place], edge @ (axis, limit): Edge) -> Vec<Vec<Place>> {
    let mut pieces = vec![Vec::new()];
    for (index, &to) in line.iter().enumerate() {
        let (from, last) = (line[index.saturating_sub(1)], pieces.len() - 1);
        if is_within(from, edge) != is_within(to, edge) {
            let (share, mut crossing) = ((limit - from[axis]) / (to[axis] - from[axis]), [limit; 2]);
            crossing[1 - axis] = from[1 - axis] + share * (to[1 - axis] - from[1 - axis]);
            pieces[last].push(crossing);
            pieces.extend(is_within(from, edge).then(Vec::new));
        }
        pieces[last].extend(is_within(to, edge).then_some(to));
    }
    pieces.retain(|piece| !piece.is_empty());
    pieces
}
