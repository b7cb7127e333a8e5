"""The models that a user has chosen."""

from pathlib import Path
from typing import NamedTuple


class Models(NamedTuple):
    """As `Library` names them."""

    reranker: str | None
    reader: str | None
    device: str
    llm: tuple[str, str] | None

    @property
    def maker(self) -> str:
        """For a methods section. Of a model that is a file, only its name."""
        from importlib.metadata import version

        named = {"reranker": self.reranker, "reader": self.reader, "language model": self.llm and self.llm[1]}
        others = (
            f"the {role} {Path(name).name if Path(name).exists() else name}" for role, name in named.items() if name
        )
        return ", with ".join([f"situate {version('situate')}", *others])
