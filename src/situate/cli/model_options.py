"""The options that choose models, for every command that takes them, and the language model that is remembered."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

import platformdirs

from situate.errors import SituateError
from situate.private import own_folder


def for_ranking(parser: ArgumentParser) -> None:
    parser.add_argument("--reranker", metavar="MODEL", help="another reranker, or an adapter file")
    parser.add_argument("--device", default="cpu", help="cuda runs the models on a GPU, with the torch extra")


def for_answering(parser: ArgumentParser) -> None:
    parser.add_argument("--reader", metavar="MODEL", help="large, another T5 model, or an adapter file")
    for_language_model(parser)


def for_serving(parser: ArgumentParser) -> None:
    said = "a review to serve besides its own"
    parser.add_argument("--review", action="append", default=[], type=Path, metavar="FILE", help=said)
    for_ranking(parser)
    for_answering(parser)


def for_language_model(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--llm", metavar="SERVER", help="send the passages here to answer: ollama, lmstudio, llamacpp, a URL, or none"
    )
    parser.add_argument("--llm-model", metavar="NAME", help="the model that the server is to use")


def chosen(args: Namespace) -> dict[str, Any]:
    """As `Library` takes them."""
    models = {name: getattr(args, name) for name in ("reranker", "reader", "device")} | language_model(args)
    return {name: value for name, value in models.items() if value is not None}


def language_model(args: Namespace) -> dict[str, str | None]:
    """What is given comes before what is remembered. A remembered name goes only to its own server."""
    if args.llm == "none":
        return {}
    kept = {} if args.llm and args.llm_model else remembered()
    server = args.llm or kept.get("llm")
    return {
        "llm": server,
        "llm_model": args.llm_model or (kept.get("llm_model") if server == kept.get("llm") else None),
    }


def remembered() -> dict[str, str]:
    try:
        kept = json.loads(_file().read_bytes())
        return {name: kept[name].strip() for name in ("llm", "llm_model")}
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        raise SituateError(
            f"{_file()} cannot be read: choose a language model again with `situate models use`"
        ) from None


def remember(language_model: dict[str, str | None]) -> None:
    if language_model:
        (own_folder(_file().parent) / _file().name).write_text(json.dumps(language_model), "utf-8")
    else:
        _file().unlink(missing_ok=True)


def _file() -> Path:
    return platformdirs.user_config_path("situate") / "llm.json"
