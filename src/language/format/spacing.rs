//! Whether a space goes between two tokens of a line. The oddities are Terraform's, such as `in - x` and `if(x)`.

use crate::language::tokens::{Kind, Token};

/// After one of these, a `-` negates.
const BEFORE_AN_OPERAND: [&str; 21] =
    ["(", "[", "{", "=", ":", ",", "?", "+", "-", "*", "/", "%", "==", "!=", "<", "<=", ">", ">=", "&&", "||", "!"];

/// `earlier` is the token before `left`, if the line has one.
pub fn are_spaced(earlier: Option<Token>, left: Token, right: Token) -> bool {
    if are_always_joined(left, right) {
        return false;
    }
    let is_keyword_in = left.is("in") && earlier.is_some_and(|earlier| earlier.kind == Kind::Name);
    if left.is(",") || is_keyword_in {
        return true;
    }
    if left.is("-") {
        return earlier.is_some_and(|earlier| !BEFORE_AN_OPERAND.iter().any(|mark| earlier.is(mark)));
    }
    let is_index = right.is("[") && (matches!(left.kind, Kind::Name | Kind::Number) || left.nesting() < 0);
    if is_index || left.is("!") {
        return false;
    }
    if left.is("{") || right.is("}") {
        let is_empty = left.is("{") && right.is("}");
        return !is_empty;
    }
    let is_object_in_interpolation = (left.kind == Kind::OpenInterpolation && right.is("{"))
        || (left.is("}") && right.kind == Kind::CloseInterpolation);
    is_object_in_interpolation || (left.nesting() <= 0 && right.nesting() >= 0)
}

fn are_always_joined(left: Token, right: Token) -> bool {
    let is_in_string = matches!(left.kind, Kind::OpenQuote | Kind::OpenHeredoc | Kind::Text | Kind::CloseInterpolation);
    let is_call = left.kind == Kind::Name && right.is("(");
    let is_in_path = [left, right].iter().any(|token| token.is(".") || token.is("::"));
    is_in_string || is_call || is_in_path || right.kind == Kind::LineBreak || right.is(",") || right.is("...")
}
