"""The options that choose models, for every command that takes them."""

from argparse import ArgumentParser


def for_ranking(parser: ArgumentParser) -> None:
    parser.add_argument("--reranker", metavar="MODEL", help="another reranker, or an adapter file")
    parser.add_argument("--device", default="cpu", help="cuda runs the models on a GPU, with the torch extra")


def for_answering(parser: ArgumentParser) -> None:
    parser.add_argument("--reader", metavar="MODEL", help="large, another T5 model, or an adapter file")
    parser.add_argument("--llm", metavar="URL", help="send the passages to this OpenAI-compatible server to answer")
    parser.add_argument("--llm-model", metavar="NAME", help="the model that the server is to use")
