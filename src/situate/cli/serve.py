import os
import webbrowser
from argparse import ArgumentParser, Namespace
from importlib.util import find_spec
from urllib.parse import quote

from situate.cli import model_options, terminal
from situate.errors import SituateError
from situate.library import Library
from situate.library.uploads import Uploads

_EXTRA = ("fastapi", "uvicorn", "python_multipart", "PIL")


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=8765, metavar="N", help="0 takes any that is free (%(default)s)")
    parser.add_argument("--host", default="127.0.0.1", metavar="ADDRESS", help="where to listen (%(default)s)")
    parser.add_argument("--token", help="what clients must send; else SITUATE_TOKEN, else one that is made and kept")
    parser.add_argument(
        "--allow-host", action="append", default=[], metavar="NAME", help="a name that clients reach this machine by"
    )
    parser.add_argument("--open", action="store_true", help="open the page in your browser")
    model_options.for_serving(parser)


def run(args: Namespace) -> int:
    if not all(map(find_spec, _EXTRA)):
        raise SituateError("serving needs FastAPI: install situate with its `server` extra")
    from situate.server import create_app, listening, tokens

    given = args.token or os.environ.get("SITUATE_TOKEN")
    token = tokens.checked(given) if given else tokens.kept()
    ticket = tokens.fresh() if args.open else None  # other users can read the browser's command line
    library = Library(args.index, **model_options.chosen(args))
    library.documents()  # a file that is no index is refused now, not at the first request
    hosts = [args.host, *args.allow_host]
    app = create_app(library, token=token, ticket=ticket, hosts=hosts, review_files=args.review)
    with listening.listen(args.host, args.port) as listener:
        host = {"0.0.0.0": "127.0.0.1", "": "127.0.0.1", "::": "::1"}.get(args.host, args.host)
        url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/"
        folder = Uploads(library).folder
        page = url if given else f"{url}#token={quote(token, safe='')}"  # one that was given stays out of logs
        made = {} if given else {"token": token, "token_file": str(tokens.file())}
        lines = [f"The page is at {page} (Ctrl-C stops it)", f"Uploads go to {folder}"]
        lines += [] if given else [f"Programs find its token in {tokens.file()}"]
        record = {"url": url, "page": page, "index": str(library.file), "uploads": str(folder)}
        terminal.report(args.json, record | made, *lines)
        if ticket:
            webbrowser.open(f"{url}#token={ticket}")
        listening.Server(app).run([listener])
    return 0
