//! Functions of numbers.

use num_bigint::{BigInt, Sign};
use num_rational::BigRational;
use num_traits::Signed;

use super::arguments::Arguments;
use super::function::{Function, MANY, function};
use crate::language::error::EvalResult;
use crate::language::value::{Number, Value};
use crate::vocabulary::phrases::quoted;

/// The cost of converting a number to a fraction and back.
const EXACT_STEPS: usize = 10;
/// The cost of converting numbers to `f64` and back.
const F64_STEPS: usize = 20;
const MOST_PARSED_DIGITS: usize = 4_000;

pub const FUNCTIONS: &[Function] = &[
    function("abs", 1..=1, |args| with_exact(args, BigRational::abs)),
    function("ceil", 1..=1, |args| with_exact(args, BigRational::ceil)),
    function("floor", 1..=1, |args| with_exact(args, BigRational::floor)),
    function("log", 2..=2, |args| with_f64(args, |number, base| number.ln() / base.ln())),
    function("max", 1..=MANY, |args| in_range(args.all(Value::to_number)?.into_iter().max())),
    function("min", 1..=MANY, |args| in_range(args.all(Value::to_number)?.into_iter().min())),
    function("parseint", 2..=2, parseint),
    function("pow", 2..=2, |args| with_f64(args, power)),
    function("signum", 1..=1, |args| Ok(Number::from(args.integer(0)?.signum()).into())),
    function("sum", 1..=1, sum),
];

fn in_range(number: Option<Number>) -> EvalResult {
    Ok(number.ok_or("the result is not a number in range")?.into())
}

fn with_exact(args: &Arguments, apply: fn(&BigRational) -> BigRational) -> EvalResult {
    args.spend(EXACT_STEPS)?;
    in_range(Number::rounded(&apply(&args.number(0)?.exact())))
}

/// Terraform computes these with 64 bits.
fn with_f64(args: &Arguments, apply: fn(f64, f64) -> f64) -> EvalResult {
    args.spend(F64_STEPS)?;
    in_range(Number::from_f64(apply(args.number(0)?.to_f64(), args.number(1)?.to_f64())))
}

/// Go applies a whole exponent by repeated squaring, which rounds as `powi` does and `powf` doesn't.
fn power(base: f64, exponent: f64) -> f64 {
    if f64::from(exponent as i32) == exponent { base.powi(exponent as i32) } else { base.powf(exponent) }
}

fn parseint(args: &Arguments) -> EvalResult {
    let Value::String(text) = args.not_null(0)? else { return Err("argument 1 must be a string".into()) };
    let Ok(base @ 2..=62) = u32::try_from(args.integer(1)?) else { return Err("the base must be 2 to 62".into()) };
    let integer =
        parse_integer(text, base).ok_or_else(|| format!("{} is not an integer in base {base}", quoted(text)))?;
    in_range(Number::rounded(&integer.into()))
}

fn parse_integer(text: &str, base: u32) -> Option<BigInt> {
    let sign = if text.starts_with('-') { Sign::Minus } else { Sign::Plus };
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let digits: Vec<u8> = unsigned.chars().map(|character| digit_value(character, base)).collect::<Option<_>>()?;
    if digits.is_empty() || digits.len() > MOST_PARSED_DIGITS {
        return None;
    }
    BigInt::from_radix_be(sign, &digits, base)
}

fn digit_value(character: char, base: u32) -> Option<u8> {
    let mut value = character.to_digit(36)?;
    // Past base 36, capitals come after the small letters.
    if base > 36 && character.is_ascii_uppercase() {
        value += 26;
    }
    if value < base { Some(value as u8) } else { None }
}

fn sum(args: &Arguments) -> EvalResult {
    let numbers: Vec<Number> = args.read(0, |list| list.items()?.iter().map(Value::to_number).collect())?;
    let (first, rest) = numbers.split_first().ok_or("can't sum an empty list")?;
    let mut total = first.clone();
    for number in rest {
        args.spend(total.cost_in_steps() as usize)?;
        total = total.plus(number).ok_or("the sum is out of range")?;
    }
    Ok(total.into())
}
