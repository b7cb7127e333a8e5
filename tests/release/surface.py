"""All that a program can rely on, as a set of lines. Whatever is added to situate only adds lines."""

import argparse
import inspect
import io
import json
import sys
from contextlib import redirect_stdout
from importlib import import_module

import anyio
from fastapi.testclient import TestClient
from mcp import Client, StdioServerParameters

from situate import Library
from situate.cli.main import main
from situate.server import create_app

COMMANDS = "index search ask show bookmark status remove models serve mcp embed eval train"
TOTAL = 'total(accounts="Expenses:Food", start=2024-01-01, end=2024-03-31)'


def flags(_):
    for name in COMMANDS.split():
        parser = argparse.ArgumentParser(add_help=False)
        import_module(f"situate.cli.{name}").arguments(parser)
        required = [action.dest for action in parser._actions if action.required and action.nargs != "*"]
        yield f"{name} requires {required}"
        for place, action in enumerate(action for action in parser._actions if not action.option_strings):
            yield f"{name} word {place} takes {action.nargs or 1}"
        for action in parser._actions:
            for flag in action.option_strings:
                repeats = isinstance(action, argparse._AppendAction)
                yield f"{name} {flag} takes {1 if action.nargs is None else action.nargs}" + ", repeated" * repeats
            yield from (f"{name} {action.dest} may be {choice}" for choice in action.choices or ())


def signatures(_):
    for module in map(import_module, ("situate", "situate.embeddings", "situate.langchain")):
        for name in module.__all__:
            thing = getattr(module, name)
            yield f"{module.__name__}.{name}"
            yield from (f"{name}.{field}" for field in getattr(thing, "model_fields", ()))
            for member, value in vars(thing).items():
                if inspect.isfunction(value) and (member == "__init__" or not member.startswith("_")):
                    yield from _parameters(f"{name}.{member}", value)


def _parameters(name, function):
    parameters = inspect.signature(function).parameters.values()
    yield f"{name} requires {[p.name for p in parameters if p.default is p.empty and 'VAR' not in p.kind.name]}"
    for place, parameter in enumerate(parameters):
        yield f"{name}({parameter.name})" + f" at {place}" * (parameter.kind == parameter.POSITIONAL_OR_KEYWORD)


def routes(index):
    api = create_app(Library(index)).openapi()
    for path, methods in api["paths"].items():
        for method, route in methods.items():
            name, given = f"{method.upper()} {path}", route.get("parameters", [])
            yield f"{name} requires {[parameter['name'] for parameter in given if parameter['required']]}"
            yield from (f"{name} ?{parameter['name']}" for parameter in given)
            for way, body in ("takes", route.get("requestBody", {})), ("gives", route["responses"]["200"]):
                for kind, content in body.get("content", {}).items():
                    yield f"{name} {way} {kind}"
                    yield from _schema(f"{name} {way} ", content.get("schema", {}), api["components"]["schemas"])


def tools(index):
    async def listed():
        arguments = ["-m", "situate", "mcp", "--index", str(index)]
        server = StdioServerParameters(command=sys.executable, args=arguments, env={"PYTHONPATH": _source()})
        async with Client(server) as client:
            return (await client.list_tools()).tools

    for tool in anyio.run(listed):
        for way, schema in ("takes", tool.input_schema), ("gives", tool.output_schema):
            yield from _schema(f"{tool.name} {way} ", schema, schema.get("$defs", {}))


def _source():
    return str(inspect.getfile(Library)).rpartition("situate")[0]


def _schema(name, schema, definitions):
    """The fields of hits are left to `fields`, so as not to list them for each route."""
    if (reference := schema.get("$ref", "").rpartition("/")[2]) in definitions:
        schema = {} if reference == "Hit" else definitions[reference]
    if " takes " in name and "properties" in schema:
        yield f"{name} requires {schema.get('required', [])}"
    yield from (f"{name} may be {value}" for value in schema.get("enum", ()))
    for inner in [*schema.get("anyOf", ()), *filter(None, [schema.get("items")])]:
        yield from _schema(name, inner, definitions)
    for field, inner in schema.get("properties", {}).items():
        yield f"{name}.{field}"
        yield from _schema(f"{name}.{field}", inner, definitions)


def fields(index):
    """Of what is really printed and sent, with their types."""
    (questions := index.with_name("questions.jsonl")).write_text('{"_id": "1", "text": "When is the dose given?"}')
    (broken := index.with_name("broken.pdf")).write_text("cut short")
    commands = {
        "index": ["index", broken],
        "status": ["status"],
        "list": ["status", "--list"],
        "show": ["show", "report.md"],
        "toc": ["show", "report.md", "--toc"],
        "search": ["search", "--queries", questions, "--each", "--explain"],
        "ledger": ["ask", "Total?", index.with_name("files") / "main.bean", "--program", TOTAL],
        "table": ["ask", "Change?", index.with_name("files") / "report.md", "--program", "abs(cell(1, 2, 2))"],
        "refusal": ["ask", "Who?", broken],
        "embed": ["embed", questions, "--out", index.with_name("vectors.npy")],
        "models": ["models"],
        "bookmark": ["bookmark", "memo", "100%"],
        "remove": ["remove", broken],
    }
    for name, command in commands.items():
        with redirect_stdout(io.StringIO()) as out:
            status = main([*map(str, command), "--json", "--index", str(index)])
        yield f"{name} exits with {status}"
        for line in out.getvalue().splitlines():
            yield from _shape(f"{name} ", json.loads(line))
    with TestClient(create_app(Library(index)), base_url="http://localhost") as client:
        for path in ("/api/status", "/api/document?doc=memo", "/api/document?doc=unknown"):
            yield from _shape(f"{path} ", client.get(path).json())


def _shape(name, value):
    if isinstance(value, dict):
        for key, inner in value.items():
            if key[0].isalpha() and "/" not in key and "\\" not in key:  # a path or a month is data
                yield f"{name}.{key}"
                yield from _shape(f"{name}.{key}", inner)
    elif isinstance(value, list):
        for inner in value:
            yield from _shape(f"{name}[]", inner)
    elif value is not None:
        yield f"{name} is {'number' if type(value) in (int, float) else type(value).__name__}"


PARTS = {part.__name__: part for part in (flags, signatures, routes, tools, fields)}
