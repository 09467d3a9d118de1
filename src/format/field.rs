//! The columns of the rows that are written.

use crate::Variables;

/// One column of the output.
#[derive(Clone, Debug)]
pub struct Field {
    /// Its name. Either all fields have one, or only those in a nest lack it.
    pub name: Option<String>,
    /// In JSON, neighbours in the same nest are one object or list under this key.
    pub nest: Option<&'static str>,
    /// Where its content comes from.
    pub content: Content,
}

/// Where a [`Field`] gets its content.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// This column of the answers.
    Answer(usize),
    /// The label whose index is in this column of the answers.
    Label(usize),
    /// The input's text cell at this place, as text.
    Id(usize),
    /// The same, but as a number where it is written as one: in any locale, unless its column `is_text`. Its
    /// value may be among the input's numbers, and then a blank may be filled from a column of the answers.
    #[allow(missing_docs, reason = "documented above")]
    Input { place: usize, value: Option<usize>, fill: Option<usize>, is_text: bool },
}

impl Field {
    /// A field for each of these variables, from the columns of the answers that start at `first`.
    pub fn of_variables(variables: &Variables, first: usize) -> impl Iterator<Item = Self> {
        (0..variables.count()).map(move |i| Self::new(variables.name(i), Content::Answer(first + i)))
    }

    /// A field outside any nest.
    pub fn new(name: Option<&str>, content: Content) -> Self {
        Self { name: name.map(str::to_owned), nest: None, content }
    }

    /// Its name in a header.
    pub fn title(&self) -> Option<String> {
        let Some(nest) = self.nest else { return self.name.clone() };
        self.name.as_ref().map(|name| format!("{name}_{nest}"))
    }
}
