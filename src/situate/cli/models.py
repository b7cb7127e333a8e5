import re
from argparse import ArgumentParser, Namespace
from pathlib import Path

from situate.cli import model_options, terminal
from situate.errors import SituateError
from situate.library import models


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "action",
        nargs="?",
        choices=["list", "fetch", "use"],
        default="list",
        help="list; fetch; or use, which remembers --llm and --llm-model for every command",
    )
    parser.add_argument("--to", type=Path, metavar="DIR", help="fetch into a folder, for SITUATE_MODELS=DIR")
    parser.add_argument("--large", action="store_true", help="the model of `--reader large` too")
    model_options.for_language_model(parser)


def run(args: Namespace) -> int:
    if (args.action == "use") != bool(args.llm or args.llm_model):
        raise SituateError(
            "choose who answers with `situate models use --llm SERVER --llm-model NAME`, or `--llm none`"
        )
    if args.action == "use":
        return _use(model_options.language_model(args), args.json)
    if args.action == "fetch":
        models.fetch(args.large, args.to)
    for model in models.listed(args.large):
        facts = "{role:<9}{name:<53}{megabytes:>4} MB".format(**model)
        terminal.report(args.json, model, f"{facts}  {'fetched' if model['fetched'] else 'not fetched'}")
    if not args.json and (kept := model_options.remembered()):
        print(terminal.one_line(f"{'llm':<9}{kept['llm_model']} at {_public(kept['llm'])}"))
    return 0


def _use(chosen: dict[str, str | None], as_json: bool) -> int:
    chat = models.Chat(chosen["llm"] or "", chosen["llm_model"] or "") if chosen else None
    model_options.remember(chosen)
    said = chat and f"{chat.model} answers from now on: questions and passages go to {chat.address}"
    record = {"llm": _public(chosen.get("llm") or "") or None, "llm_model": chosen.get("llm_model")}
    terminal.report(as_json, record, said or "The built-in reader answers from now on")
    return 0


def _public(server: str) -> str:
    """Without a user's name and password."""
    return re.sub(r"//[^/]*@", "//", server)
