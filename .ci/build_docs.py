"""Writes the generated parts of docs/rules.md and docs/api.md. Run it after changing a rule or a public name.

With --check it writes nothing, and fails if a page is out of date.
"""

import argparse
import inspect
import sys
from collections.abc import Iterator
from pathlib import Path

import griffe

from timereader._gate.rules import RULES

ROOT = Path(__file__).parent.parent
BEGIN, END = "<!-- Written by .ci/build_docs.py: edit the code, not this part. -->", "<!-- End of that part. -->"
FINDINGS = {"sure": "sure slip", "doubt": "doubt", "open": "open"}
MODULES = (
    "timereader",
    "timereader.tools",
    "timereader.memory",
    "timereader.readers",
    "timereader.integrations",
    "timereader.integrations.pydantic_ai",
    "timereader.integrations.langchain",
    "timereader.integrations.openai_agents",
    "timereader.integrations.mcp",
    "timereader.parts",
)
# The other methods of these classes are hooks that the framework calls.
FOR_APPS = {
    "timereader.integrations.pydantic_ai.TimeGate": ("question", "answer"),
    "timereader.integrations.langchain.TimeGate": ("question", "answer"),
}
WIDTH = 100


def rules_table() -> str:
    rows = ["| Rule | Finding | When | The model is told that the time … |", "|---|---|---|---|"]
    for rule in RULES:
        if not rule.test.__doc__:
            raise ValueError(f"the rule {rule.id} needs a docstring that says when it objects")
        when = " ".join(rule.test.__doc__.split())
        told = "(the person is asked)" if rule.finding == "open" else rule.sentence
        rows.append(f"| `{rule.id}` | {FINDINGS[rule.finding]} | {when} | {told} |")
    return "\n".join(rows)


def api_reference() -> str:
    package = griffe.load("timereader", search_paths=[ROOT])
    contents = "\n".join(f"- [`{name}`](#{name.replace('.', '')})" for name in MODULES)
    sections = [contents]
    for name in MODULES:
        module = package[name.partition(".")[2]] if "." in name else package
        sections += [f"## `{name}`", *docstring_of(module)]
        for exported in map(str, module.exports):
            if not module[exported].is_module:
                sections += described(module[exported], exported, f"{name}.{exported}")
    return "\n\n".join(sections)


def described(member: griffe.Object, name: str, path: str) -> Iterator[str]:
    yield f"### `{name}`"
    if member.is_attribute:
        yield code([attribute_line(member, name)])
    elif member.is_function:
        yield code([signature(member, name)])
    else:
        yield code(class_lines(member, name))
    yield from docstring_of(member)
    if member.is_class and (listed := [method_item(method) for method in methods(member, path)]):
        yield "\n".join(listed)


def docstring_of(member: griffe.Object) -> list[str]:
    return [inspect.cleandoc(member.docstring.value)] if member.docstring else []


def code(lines: list[str]) -> str:
    # Not marked as Python, since the tests run every block that is.
    return "\n".join(["```text", *lines, "```"])


def attribute_line(attribute: griffe.Attribute, name: str) -> str:
    line = f"{name}: {attribute.annotation}" if attribute.annotation else name
    value = " ".join(str(attribute.value).split())
    is_shown = attribute.value is not None and len(value) <= WIDTH and name != "__version__"
    return f"{line} = {value}" if is_shown else line


def parameters_of(function: griffe.Function, with_types: bool = True) -> list[str]:
    written, kinds = [], griffe.ParameterKind
    for parameter in function.parameters:
        # A `Never` only catches unknown options, to refuse them by name.
        if parameter.name in ("self", "cls") or str(parameter.annotation) in ("Never", "ClassVar"):
            continue
        if parameter.kind is kinds.keyword_only and not any(text.startswith("*") for text in written):
            written.append("*")
        stars = {kinds.var_positional: "*", kinds.var_keyword: "**"}.get(parameter.kind, "")
        is_typed = with_types and parameter.annotation is not None
        text = stars + parameter.name + (f": {parameter.annotation}" if is_typed else "")
        if parameter.default is not None and not stars:
            text += f" = {parameter.default}" if is_typed else f"={parameter.default}"
        written.append(text)
    return written


def signature(function: griffe.Function, name: str) -> str:
    opening = f"async {name}(" if "async" in function.labels else f"{name}("
    closing = f") -> {function.returns}" if function.name != "__init__" else ")"
    parameters = parameters_of(function)
    line = opening + ", ".join(parameters) + closing
    return line if len(line) <= WIDTH else "\n".join([opening, *(f"    {text}," for text in parameters), closing])


def class_lines(cls: griffe.Class, name: str) -> list[str]:
    """Its constructor, or else its fields."""
    constructor = cls.all_members.get("__init__")
    if constructor is not None and parameters_of(constructor):
        return [signature(constructor, name)]
    fields = [
        f"    {attribute_line(field, key)}"
        for key, field in cls.all_members.items()
        if field.is_attribute and field.annotation and not key.startswith("_") and "property" not in field.labels
    ]
    return [f"class {name}", *fields]


def methods(cls: griffe.Class, path: str) -> list[griffe.Object]:
    return [
        member
        for name, member in cls.members.items()
        if not name.startswith("_") and (member.is_function or "property" in member.labels)
        if name in FOR_APPS.get(path, [name])
    ]


def method_item(method: griffe.Object) -> str:
    if method.is_function:
        prefix = "await " if "async" in method.labels else ""
        owner = method.parent.name if {"classmethod", "staticmethod"} & method.labels else ""
        head = f"{prefix}{owner}.{method.name}({', '.join(parameters_of(method, with_types=False))})"
        head += f" -> {method.returns}"
    else:
        head = f".{method.name}: {method.annotation}"
    return " ".join([f"- `{head}`", *(" ".join(text.split()) for text in docstring_of(method))])


def rewritten(page: str, generated: str) -> str:
    before, _, rest = page.partition(BEGIN)
    return f"{before}{BEGIN}\n\n{generated}\n\n{END}{rest.partition(END)[2]}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    only_checks, stale = parser.parse_args().check, []
    for name, generate in (("docs/rules.md", rules_table), ("docs/api.md", api_reference)):
        old = (ROOT / name).read_text(encoding="utf-8")
        new = rewritten(old, generate())
        if new != old and only_checks:
            stale.append(name)
        elif new != old:
            (ROOT / name).write_text(new, encoding="utf-8")
    if stale:
        print(f"{' and '.join(stale)}: out of date; run python .ci/build_docs.py", file=sys.stderr)
    return 1 if stale else 0


if __name__ == "__main__":
    sys.exit(main())
