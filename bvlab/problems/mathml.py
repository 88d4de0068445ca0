"""A parsed formula, typeset, so that whoever typed it sees how it was read."""

import ast

_SIGNS: dict[type[ast.AST], str] = {
    **{ast.Add: "+", ast.Sub: "−", ast.Mult: "·", ast.Mod: "mod", ast.USub: "−", ast.UAdd: "+"},
    **{ast.Lt: "&lt;", ast.LtE: "≤", ast.Gt: "&gt;", ast.GtE: "≥", ast.Eq: "=", ast.NotEq: "≠"},
    **{ast.And: "and", ast.Or: "or", ast.Not: "not"},
}
#: How tightly each form holds together.
_CONDITION, _COMPARISON, _SUM, _PRODUCT, _POWER, _ATOM = range(6)


def mathml(tree: ast.AST) -> str:
    return f'<math displaystyle="true">{_inside(tree, _CONDITION)}</math>'


def _inside(node: ast.AST, needed: int) -> str:
    """The node as one element, in brackets if it holds together less tightly than `needed`."""
    text, tightness = _form(node)
    return _fenced(text) if tightness < needed else f"<mrow>{text}</mrow>"


def _fenced(text: str, left: str = "(", right: str = ")") -> str:
    return f"<mrow><mo>{left}</mo>{text}<mo>{right}</mo></mrow>"


def _sign(operator: ast.AST) -> str:
    return f"<mo>{_SIGNS[type(operator)]}</mo>"


def _form(node: ast.AST) -> tuple[str, int]:
    match node:
        case ast.Constant(int() | float() as number):
            return f"<mn>{number:.12g}</mn>", _ATOM
        case ast.Name(name):
            return f"<mi>{'π' if name == 'pi' else name}</mi>", _ATOM
        case ast.BinOp(left, ast.Div(), right):
            return f"<mfrac>{_inside(left, _SUM)}{_inside(right, _SUM)}</mfrac>", _POWER
        case ast.BinOp(left, ast.Pow(), right):
            return f"<msup>{_inside(left, _ATOM)}{_inside(right, _SUM)}</msup>", _POWER
        case ast.BinOp(left, op, right):
            own = _SUM if isinstance(op, ast.Add | ast.Sub) else _PRODUCT
            return _inside(left, own) + _sign(op) + _inside(right, own + 1), own
        case ast.UnaryOp(op, operand):
            return _sign(op) + _inside(operand, _PRODUCT), _PRODUCT
        case ast.BoolOp(op, values):
            return _sign(op).join(_inside(each, _COMPARISON) for each in values), _CONDITION
        case ast.Compare(left, ops, others):
            rest = (_sign(op) + _inside(each, _SUM) for op, each in zip(ops, others, strict=True))
            return _inside(left, _SUM) + "".join(rest), _COMPARISON
        case ast.IfExp(test, body, otherwise):
            parts = (_inside(each, _COMPARISON) for each in (body, test, otherwise))
            return "{}<mo>if</mo>{}<mo>else</mo>{}".format(*parts), _CONDITION
        case ast.Call(ast.Name(name), arguments):
            inner = "<mo>,</mo>".join(_inside(each, _CONDITION) for each in arguments)
            if name == "abs":
                return _fenced(inner, "|", "|"), _ATOM
            shown = "ln" if name == "log" and len(arguments) == 1 else name
            return f"<mi>{shown}</mi>{_fenced(inner)}", _ATOM
    raise AssertionError(f"A formula that was checked holds {ast.dump(node)}.")
