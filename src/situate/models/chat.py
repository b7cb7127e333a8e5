"""One exchange with an OpenAI-compatible server. Every failure ends in one line."""

import os
import re
import time
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

from situate.errors import SituateError

Message = dict[str, str]

SERVERS = {"ollama": "http://localhost:11434", "lmstudio": "http://localhost:1234", "llamacpp": "http://localhost:8080"}
_BUSY, _ATTEMPTS = (429, 503), 3
_LONGEST_WAIT = 20  # seconds, whatever Retry-After asks for
_LONGEST_THOUGHT = 40_000  # characters
_TOO_LONG = re.compile(
    r"(?i)context.(?:the )?(?:length|size|window|limit|overflow)|\bn_ctx\b|too (?:long|many tokens)"
    r"|maximum.{0,20}(?:length|tokens)|tokens exceed"
)
# At temperature 0 Qwen3 repeats itself without end, and with none given Ollama takes 1. Unless told, it also thinks.
_OPTIONS = {"seed": 0, "reasoning_effort": "none", "stream_options": {"include_usage": True}}
_CALLED = {"reasoning_effort": "reasoning|think", "response_format": "response.format|schema|grammar"}  # in a refusal
_WHOLE = ("stop", "eos", "eos_token", "stop_sequence", "end_turn")
_PIECE = re.compile(r"[\u0e00-\ud7af]{1,4}|[^\w\s]?[^\W\d]+|\d{1,3}|[^\w\s]+")  # each takes a token, at least
_CREDIBLE = 64  # tokens of a prompt: a server that reports fewer does not count them


class ContextTooLongError(SituateError):
    """The prompt does not fit the model."""


class UnusableError(Exception):
    """The server worked, but the reply is of no use. The message says why."""


class Chat:
    """`url` may be a key of SERVERS. The server's key, if it needs one, is `key` or else `SITUATE_LLM_KEY`."""

    def __init__(self, url: str, model: str, key: str | None = None, temperature: float = 0.6) -> None:
        try:
            parts = urlsplit(SERVERS.get(url, url))
            valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            valid = False
        if not valid or not re.fullmatch(r"[!-~]+", url):
            raise SituateError(f"--llm names no server: give {', '.join(SERVERS)}, or a URL like http://host:8000/v1")
        seconds = os.environ.get("SITUATE_LLM_TIMEOUT") or "180"
        if not re.fullmatch(r"\d{1,6}(\.\d+)?", seconds) or not float(seconds):
            raise SituateError(f"SITUATE_LLM_TIMEOUT is {seconds!r}: set it to a number of seconds above 0")
        self._key = (os.environ.get("SITUATE_LLM_KEY", "") if key is None else key).strip()
        if not re.fullmatch(r"[ -~]*", self._key):
            raise SituateError("SITUATE_LLM_KEY holds characters that no key has: copy it again")
        self._url = parts._replace(path=parts.path.rstrip("/") or "/v1")
        self.address = parts.netloc.rpartition("@")[2]
        self._name = f"the language model at {self.address}"
        self._too_long = f"the prompt is too long for {self._name}: give the model a larger context"
        self._called, self._seconds = model, float(seconds)
        self.model = model  # then as the server names it: llama.cpp answers to any name, with the one model that it has
        self._options = _OPTIONS | {"temperature": temperature}
        self._refused: set[str] = set()  # options that are not sent again
        if not model.strip():
            raise SituateError(f"{self._name} has no name: {self._naming()}")

    def reply(self, messages: Sequence[Message], longest: int, schema: object = None) -> str:
        """What the model says, less its thinking. Past `longest` characters it is of no use."""
        create = self._client.chat.completions.create
        import openai

        form = {"type": "json_schema", "json_schema": {"name": "reply", "strict": True, "schema": schema}}
        wanted, attempt = self._options | ({"response_format": form} if schema else {}), 1
        while True:
            options = {name: value for name, value in wanted.items() if name not in self._refused}
            try:
                with create(model=self._called, messages=messages, stream=True, extra_body=options) as stream:
                    return self._said(stream, messages, longest)
            except openai.APIStatusError as error:
                if isinstance(refusal := self._refusal(error.status_code, error.body), ContextTooLongError):
                    raise refusal from None
                named = {name for name in options if re.search(_CALLED.get(name, name), str(error.body), re.I)}
                if named and error.status_code in (400, 422):
                    self._refused |= named
                    continue
                if error.status_code not in _BUSY or attempt == _ATTEMPTS:
                    raise refusal from None
                asked = error.response.headers.get("retry-after", "")
                time.sleep(min(float(asked) if asked.isdecimal() else 2.0**attempt, _LONGEST_WAIT))
                attempt += 1
            except (openai.APITimeoutError, TimeoutError):
                cure = "raise SITUATE_LLM_TIMEOUT, or lower --passages"
                raise SituateError(f"{self._name} took over {self._seconds:g} s: {cure}") from None
            except openai.APIConnectionError as error:
                cure = "start its server, or correct --llm"
                raise SituateError(f"cannot reach {self._name} ({error.__cause__}): {cure}") from None

    def _naming(self) -> str:
        """The cure for a name that is missing or wrong."""
        client = self._client
        try:
            names = sorted(repr(model.id)[:100] for model in client.models.list(timeout=min(self._seconds, 10)))
        except Exception:  # whatever keeps the list from us, the fault to report is the name's
            return "see that its server runs at --llm, which mostly ends in /v1, and give --llm-model a name from it"
        listed = ", ".join(names[:30]) + ", …" * (len(names) > 30)
        return f"give --llm-model one of {listed}" if names else "give its server a model, and --llm-model its name"

    @cached_property
    def _client(self) -> Any:
        try:
            import openai
        except ModuleNotFoundError:
            raise SituateError("--llm needs the openai client: install situate with its `llm` extra") from None
        local, key = self._url.hostname in ("localhost", "127.0.0.1", "::1", "0.0.0.0"), self._key or "none"
        # Passages go to the named address alone, and what the user has set for OpenAI is not shown to it.
        custom = re.findall(r"(?m)^\s*([^:\s]+)", os.environ.get("OPENAI_CUSTOM_HEADERS", ""))
        headers: Any = dict.fromkeys(["OpenAI-Organization", "OpenAI-Project", *custom], openai.Omit())
        return openai.OpenAI(
            base_url=self._url.geturl(),
            api_key=key,
            default_headers=headers | {"Authorization": f"Bearer {key}"},
            timeout=self._seconds,
            max_retries=0,  # its own retries would sit out each time-out again
            http_client=openai.DefaultHttpxClient(follow_redirects=False, trust_env=not local),
        )

    def _said(self, stream: Iterable[Any], messages: Sequence[Message], longest: int) -> str:
        deadline, text, thought, ending, tokens = time.monotonic() + self._seconds, "", "", "", 0
        try:
            for chunk in stream:
                for choice in chunk.choices or ():
                    delta = dict(choice.delta or ())
                    text += delta.get("content") or ""
                    thought += delta.get("reasoning") or delta.get("reasoning_content") or ""
                    ending = (choice.finish_reason or ending).lower()
                tokens = int((chunk.usage and chunk.usage.prompt_tokens) or tokens)
                self.model = str(chunk.model or self.model)
                late = not ending and time.monotonic() > deadline
                # A template may open the thinking itself, so while there is time, any text but JSON may be thinking.
                if len(text + thought) > _LONGEST_THOUGHT or (len(text) > longest and (late or text[0] == "{")):
                    ending = "endless"
                    break
                if late:
                    raise TimeoutError
        except Exception as error:  # an older client lets its HTTP library's errors through
            if "Timeout" in type(error).__name__:
                raise TimeoutError from None
            if body := getattr(error, "body", None):  # the server's own, sent within the stream
                raise self._refusal(None, body) from None
            ending = ""  # cut, or not this protocol
        if _was_cut(messages, tokens):
            raise ContextTooLongError(self._too_long)
        said = text.rpartition("</think>")[2].partition("<think>")[0].strip()
        if not said and thought.lstrip().startswith("{"):  # LM Studio holds the thinking to the schema, and stops
            said = thought.strip()
        if len(said) > longest or ending == "endless":
            raise UnusableError("it went on for too long")
        if not ending:
            raise SituateError(f"the reply of {self._name} broke off: see its server's log, check --llm, and ask again")
        if ending not in _WHOLE:
            raise UnusableError("it ran out of room" if ending == "length" else f"its server said {ending[:40]!r}")
        return said.encode(errors="replace").decode()  # JSON may spell half a character

    def _refusal(self, status: int | None, body: object) -> SituateError:
        # With 429, "too many tokens" is a rate. Only a request that is too large by itself will never pass.
        if status == 413 or re.search("(?i)request too large" if status == 429 else _TOO_LONG, str(body)):
            return ContextTooLongError(self._too_long)
        said = str((isinstance(body, dict) and body.get("message")) or body or "")
        said = " ".join((said.replace(self._key, "…") if self._key else said).split())[:200]
        cure = "check --llm and --llm-model, and see its server's log"
        if status in (401, 403):
            cure = "set SITUATE_LLM_KEY to its key"
        elif status in _BUSY:
            cure = "it is busy or still loading, or its quota is spent: try again later"
        elif status == 404 or (status == 400 and self._called in said):
            cure = self._naming()
        return SituateError(f"{self._name} failed ({', '.join(filter(None, [str(status or ''), said]))}): {cure}")


def _was_cut(messages: Sequence[Message], tokens: int) -> bool:
    """The server read fewer tokens than the prompt must have, or about a power of two: Ollama cuts one to 2,050."""
    least = sum(len(_PIECE.findall(message["content"])) for message in messages)
    return _CREDIBLE <= tokens < 0.9 * least or (tokens >= 1024 and (tokens >> 2).bit_count() == 1)
