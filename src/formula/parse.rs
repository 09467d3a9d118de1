//! The grammar of formulas, on winnow's expression parser.

use winnow::ascii::{digit0, digit1, multispace0};
use winnow::combinator::{Infix, Prefix, alt, delimited, dispatch, empty, expression, fail, opt, peek, preceded};
use winnow::error::{EmptyError, ErrMode};
use winnow::prelude::*;
use winnow::stream::{LocatingSlice, Location, Stateful};
use winnow::token::{any, one_of, take_till, take_while};

use super::functions::FUNCTIONS;
use super::{Formula, Operation, Step};
use crate::wording::{nearest, plural};
use crate::{Error, Result};

/// Deeper nesting could overflow the stack.
const MOST_DEPTH: usize = 100;

type Input<'a> = Stateful<LocatingSlice<&'a str>, State>;
type Parsed<T> = ModalResult<T, EmptyError>;

#[derive(Debug, Default)]
struct State {
    steps: Vec<Step>,
    depth: usize,
    /// The place and the reason of a failure.
    fault: Option<(usize, String)>,
}

/// Where an expression starts. Its steps go to the state, and its end is the current position.
type Start = usize;

pub fn formula(source: &str) -> Result<Formula> {
    let mut input = Input { input: LocatingSlice::new(source), state: State::default() };
    let output = assignment(&mut input);
    match (output, input.state.fault) {
        (Ok(output), _) => Ok(Formula { source: source.to_owned(), output, steps: input.state.steps }),
        (Err(_), fault) => {
            let (place, reason) = fault.unwrap_or((0, "this is no formula".to_owned()));
            let before: Vec<char> = source[..place].chars().collect();
            let shown = String::from_iter(&before[before.len().saturating_sub(40)..]);
            let after = String::from_iter(source[place..].chars().take(30));
            let caret = " ".repeat(shown.chars().count());
            Err(Error::Invalid(format!("at character {}, {reason}\n  {shown}{after}\n  {caret}^", before.len() + 1)))
        }
    }
}

fn refuse<T>(input: &mut Input, place: usize, reason: impl Into<String>) -> Parsed<T> {
    input.state.fault = Some((place, reason.into()));
    Err(ErrMode::Cut(EmptyError))
}

/// Skips spaces, and gives the position after them.
fn next_place(input: &mut Input) -> Parsed<usize> {
    multispace0.parse_next(input)?;
    Ok(input.current_token_start())
}

fn expect(input: &mut Input, symbol: char, reason: &str) -> Parsed<()> {
    let place = next_place(input)?;
    if opt(symbol).parse_next(input)?.is_some() { Ok(()) } else { refuse(input, place, reason) }
}

fn emit(input: &mut Input, start: Start, operation: Operation) -> Parsed<Start> {
    let span = start..input.previous_token_end();
    input.state.steps.push(Step { operation, span });
    Ok(start)
}

fn enter(input: &mut Input) -> Parsed<()> {
    input.state.depth += 1;
    if input.state.depth <= MOST_DEPTH {
        return Ok(());
    }
    refuse(input, input.current_token_start(), format!("the nesting is over the limit of {MOST_DEPTH} levels"))
}

fn leave(input: &mut Input) {
    input.state.depth -= 1;
}

fn assignment(input: &mut Input) -> Parsed<String> {
    const FORM: &str = "expected the form `name = formula`, such as `d = x - y`";
    let place = next_place(input)?;
    let Some(output) = opt(name).parse_next(input)? else { return refuse(input, place, FORM) };
    expect(input, '=', FORM)?;
    sum(input)?;
    match (next_place(input)?, input.chars().next()) {
        (_, None) => Ok(output.to_owned()),
        (place, Some(')')) => refuse(input, place, "this `)` closes nothing"),
        (place, _) => {
            refuse(input, place, "expected one of + - * / ^ (write 2*x, and put `backticks` around a name with spaces)")
        }
    }
}

fn sum(input: &mut Input) -> Parsed<Start> {
    // A sign binds less tightly than ^, so that -x^2 is -(x^2).
    let sign = dispatch! { preceded(multispace0, any);
        '-' | '−' => enter.value(Prefix(3, |input, start| {
            leave(input);
            emit(input, start, Operation::Negate)
        })),
        '+' => enter.value(Prefix(3, |input, start| {
            leave(input);
            Ok(start)
        })),
        _ => fail,
    };
    let operator = dispatch! { preceded(multispace0, alt(("**".value('^'), any)));
        '+' => empty.value(Infix::Left(1, |input, start, _| emit(input, start, Operation::Add))),
        '-' | '−' => empty.value(Infix::Left(1, |input, start, _| emit(input, start, Operation::Subtract))),
        '*' => empty.value(Infix::Left(2, |input, start, _| emit(input, start, Operation::Multiply))),
        '/' => empty.value(Infix::Left(2, |input, start, _| emit(input, start, Operation::Divide))),
        '^' => enter.value(Infix::Right(5, |input, start, _| {
            leave(input);
            emit(input, start, Operation::Power)
        })),
        _ => fail,
    };
    expression(operand).prefix(sign).infix(operator).parse_next(input)
}

fn operand(input: &mut Input) -> Parsed<Start> {
    let start = next_place(input)?;
    if opt(peek(one_of(['-', '−', '+']))).parse_next(input)?.is_some() {
        return fail.parse_next(input);
    }
    if opt('(').parse_next(input)?.is_some() {
        enter(input)?;
        sum(input)?;
        leave(input);
        return expect(input, ')', "expected an operator or `)`").map(|()| start);
    }
    if let Some(value) = opt(number).parse_next(input)? {
        return emit(input, start, Operation::Number(value));
    }
    let Some(name) = opt(name).parse_next(input)? else {
        return refuse(input, start, "expected a number, a name or `(`");
    };
    if opt((multispace0, '(')).parse_next(input)?.is_some() {
        return call(input, start, name);
    }
    emit(input, start, Operation::Name(name.to_owned()))
}

fn call(input: &mut Input, start: Start, name: &str) -> Parsed<Start> {
    let Some(function) = FUNCTIONS.iter().find(|function| function.name == name) else {
        let names = || FUNCTIONS.iter().map(|function| function.name);
        let help = match nearest(name, names()) {
            Some(nearest) => format!("did you mean '{nearest}'?"),
            None => format!("the functions are {}", Vec::from_iter(names()).join(", ")),
        };
        return refuse(input, start, format!("there is no function '{name}'; {help}"));
    };
    let takes = format!("{name} takes {}", plural(function.arity(), "argument"));
    enter(input)?;
    for argument in 1..=function.arity() {
        sum(input)?;
        let closer = if argument == function.arity() { ')' } else { ',' };
        expect(input, closer, &format!("expected an operator or `{closer}`: {takes}"))?;
    }
    leave(input);
    emit(input, start, if name == "pow" { Operation::Power } else { Operation::Call(function) })
}

fn number(input: &mut Input) -> Parsed<f64> {
    let mantissa = alt(((digit1, opt(('.', digit0))).void(), ('.', digit1).void()));
    let exponent = opt((one_of(['e', 'E']), opt(one_of(['+', '-'])), digit1));
    (mantissa, exponent).take().parse_to().parse_next(input)
}

fn name<'a>(input: &mut Input<'a>) -> Parsed<&'a str> {
    let quoted = |quote: char| delimited(quote, take_till(1.., quote), quote);
    let first = one_of(|c: char| c.is_alphabetic() || c == '_');
    let rest = take_while(0.., |c: char| c.is_alphanumeric() || c == '_' || c == '.');
    alt(((first, rest).take(), quoted('`'), quoted('"'), quoted('\''))).parse_next(input)
}
