import os
import sys
from argparse import Namespace
from importlib.util import find_spec

from situate.cli import model_options
from situate.errors import SituateError
from situate.library import Library

arguments = model_options.for_serving


def run(args: Namespace) -> int:
    if not find_spec("mcp"):
        raise SituateError("`situate mcp` needs the MCP SDK: install situate with its `mcp` extra")
    from situate.mcp import serve

    serve(Library(args.index, **model_options.chosen(args)), args.review)
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(0)  # a call that was left behind may be deep in a model; the index survives a stop at any moment
