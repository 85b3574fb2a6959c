//! Type constraints, such as `list(object({ name = string }))`.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::error::EvalResult;
use super::scope::Scope;
use super::syntax::{Expr, ExprKind};
use super::value::{Field, Type, Value};
use crate::vocabulary::diagnostic::{Code, Diagnostic};

fn invalid(expr: &Expr, message: &str) -> Diagnostic {
    Diagnostic::error(Code::InvalidValue, message).at(&expr.span)
}

/// The type that `expr` spells. The defaults of `optional()` are evaluated in `scope`.
pub fn type_constraint(expr: &Expr, scope: Scope) -> EvalResult<Type> {
    let (name, arguments) = match &expr.kind {
        ExprKind::Reference(name, steps) if steps.is_empty() => (&**name, &[][..]),
        ExprKind::Call(call) => (call.name.as_str(), &call.arguments[..]),
        _ => return Err(not_a_type(expr).into()),
    };
    let inner = |item| type_constraint(item, scope);
    Ok(match (name, arguments) {
        ("any", []) => Type::Any,
        ("bool", []) => Type::Bool,
        ("number", []) => Type::Number,
        ("string", []) => Type::String,
        ("list", []) => Type::List(Rc::new(Type::Any)),
        ("map", []) => Type::Map(Rc::new(Type::Any)),
        ("list", [item]) => Type::List(Rc::new(inner(item)?)),
        ("set", [item]) => Type::Set(Rc::new(inner(item)?)),
        ("map", [item]) => Type::Map(Rc::new(inner(item)?)),
        ("tuple", [Expr { kind: ExprKind::Tuple(items), .. }]) => {
            Type::Tuple(Rc::new(items.iter().map(inner).collect::<EvalResult<_>>()?))
        }
        ("object", [Expr { kind: ExprKind::Object(fields), .. }]) => object_type(fields, scope)?,
        _ => return Err(not_a_type(expr).into()),
    })
}

fn not_a_type(expr: &Expr) -> Diagnostic {
    let help = "write string, number, bool, any, list(…), set(…), map(…), tuple([…]) or object({…}), without quotes";
    invalid(expr, "this is not a type").help(help)
}

fn object_type(attributes: &[(Expr, Expr)], scope: Scope) -> EvalResult<Type> {
    let mut fields = BTreeMap::new();
    for (key, constraint) in attributes {
        let name =
            key.literal_text().ok_or_else(|| invalid(key, "an attribute of an object type needs a plain name"))?;
        fields.insert(name.into(), field(constraint, scope)?);
    }
    Ok(Type::Object(Rc::new(fields)))
}

fn field(expr: &Expr, scope: Scope) -> EvalResult<Field> {
    match &expr.kind {
        ExprKind::Call(call) if call.name == "optional" => match &call.arguments[..] {
            [constraint] => Ok(Field { value_type: type_constraint(constraint, scope)?, default: Some(Value::NULL) }),
            [constraint, default] => {
                let value_type = type_constraint(constraint, scope)?;
                let default = scope.evaluate_to(default, |value| value.convert(&value_type))?;
                Ok(Field { value_type, default: Some(default) })
            }
            _ => Err(invalid(expr, "`optional` takes a type, and perhaps a default").into()),
        },
        _ => Ok(Field { value_type: type_constraint(expr, scope)?, default: None }),
    }
}
