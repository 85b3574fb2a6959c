"""As much of JMESPath as the script's `--query` flags use."""

import json
import operator
import re
from collections.abc import Callable
from typing import Any

from calls import require

Query = Callable[[Any], Any]

TOKEN = re.compile(r"'(?:\\'|[^'])*'|`[^`]*`|\w+|\[\?|\[\]|&&|\|\||==|<=|\S")
OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "||": lambda left, right: left or right,
    "&&": lambda left, right: left and right,
    "==": operator.eq,
    "<=": operator.le,
}
LOOSEST_FIRST = ["|", *OPERATORS]
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "join": str.join,
    "length": len,
    "sort": sorted,
    "starts_with": str.startswith,
}


def search(text: str, document: object) -> object:
    parser = Parser(text)
    query = parser.expression()
    require(not parser.tokens, f"this query is not understood: {text}")
    return query(document)


def combined(sign: str, left: Query, right: Query) -> Query:
    if sign == "|":
        return lambda value: right(left(value))
    return lambda value: OPERATORS[sign](left(value), right(value))


def field(name: str) -> Query:
    def read(value: object) -> object:
        if isinstance(value, list):
            return [read(item) for item in value]
        if not isinstance(value, dict):
            return None
        return list(value.values()) if name == "*" else value.get(name)

    return read


def item(index: int) -> Query:
    return lambda items: items[index] if items else None


def flattened(items: list[object] | None) -> object:
    return items and [part for each in items for part in (each if isinstance(each, list) else [each])]


def those_with(condition: Query) -> Query:
    return lambda items: [each for each in items or [] if condition(each)]


class Parser:
    def __init__(self, text: str) -> None:
        self.tokens: list[str] = TOKEN.findall(text)

    def takes(self, token: str) -> bool:
        if self.tokens[:1] != [token]:
            return False
        del self.tokens[0]
        return True

    def expression(self, level: int = 0) -> Query:
        if level == len(LOOSEST_FIRST):
            return self.path()
        query = self.expression(level + 1)
        while self.takes(LOOSEST_FIRST[level]):
            query = combined(LOOSEST_FIRST[level], query, self.expression(level + 1))
        return query

    def until(self, closing: str) -> list[Query]:
        queries = []
        while not self.takes(closing):
            queries.append(self.expression())
            self.takes(",")
        return queries

    def path(self) -> Query:
        query = self.term()
        while True:
            if self.takes("."):
                query = combined("|", query, self.term())
            elif self.takes("[?"):
                query = combined("|", query, those_with(self.until("]")[0]))
            elif self.takes("[]"):
                query = combined("|", query, flattened)
            elif self.takes("["):
                query = combined("|", query, item(int(self.tokens.pop(0))))
                self.takes("]")
            else:
                return query

    def term(self) -> Query:
        token = self.tokens.pop(0)
        if token == "@":
            return lambda value: value
        if token == "!":
            negated = self.term()
            return lambda value: not negated(value)
        if token == "(":
            return self.until(")")[0]
        if token == "[":
            parts = self.until("]")
            return lambda value: [part(value) for part in parts]
        if token.startswith("'"):
            return lambda _: token[1:-1].replace("\\'", "'")
        if token.startswith("`"):
            return lambda _: json.loads(token[1:-1])
        if self.takes("("):
            arguments = self.until(")")
            return lambda value: FUNCTIONS[token](*(argument(value) for argument in arguments))
        return field(token)
