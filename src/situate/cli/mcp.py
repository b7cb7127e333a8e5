import os
import sys
from argparse import ArgumentParser, Namespace
from importlib.util import find_spec

from situate.errors import SituateError
from situate.library import Library


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--reranker", metavar="MODEL", help="another reranker, or an adapter file")
    parser.add_argument("--reader", metavar="MODEL", help="another T5 model, or an adapter file")
    parser.add_argument("--device", default="cpu", help="cuda runs the models on a GPU, with the torch extra")
    parser.add_argument("--llm", metavar="URL", help="send the passages to this OpenAI-compatible server to answer")
    parser.add_argument("--llm-model", metavar="NAME", help="the model that the server is to use")


def run(args: Namespace) -> int:
    if not find_spec("mcp"):
        raise SituateError("`situate mcp` needs the MCP SDK: install situate with its `mcp` extra")
    from situate.mcp import serve

    models = {name: getattr(args, name) for name in ("reranker", "reader", "device", "llm", "llm_model")}
    serve(Library(args.index, **models))
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(0)  # a call that was left behind may be deep in a model; the index survives a stop at any moment
