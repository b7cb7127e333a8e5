"""One exchange with an OpenAI-compatible server. Every failure ends in one line."""

import os
import re
import time
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

from situate.errors import SituateError

Message = dict[str, str]

_ATTEMPTS = 3
_LONGEST_WAIT = 20  # seconds, whatever Retry-After asks for
_LONGEST_THOUGHT = 40_000  # characters
_TOO_LONG = re.compile(
    r"(?i)context.(?:the )?(?:length|size|window|limit|overflow)|\bn_ctx\b|too (?:long|many tokens)"
    r"|maximum.{0,20}(?:length|tokens)|tokens exceed"
)
_OPTIONS = {"temperature": 0, "stream_options": {"include_usage": True}}  # each is left out once it has been refused
_WHOLE = ("stop", "eos", "eos_token", "stop_sequence", "end_turn")
_CAUSES = {"length": "it ran out of room", "content_filter": "its server's content filter stopped it"}
_PIECE = re.compile(r"[\u0e00-\ud7af]{1,4}|[^\w\s]?[^\W\d]+|\d{1,3}|[^\w\s]+")  # each takes a token, at least
_CREDIBLE = 64  # tokens of a prompt: a server that reports fewer does not count them


class ContextTooLongError(SituateError):
    """The prompt does not fit the model."""


class UnfinishedError(Exception):
    """The server worked, but the reply is not whole. The message says why."""


class Chat:
    def __init__(self, url: str, model: str) -> None:
        try:
            parts = urlsplit(url)
            valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            valid = False
        if not valid or not re.fullmatch(r"[!-~]+", url):
            raise SituateError("the language model's address is no URL: give --llm one like http://localhost:11434/v1")
        if not model or not model.strip():
            raise SituateError("the language model has no name: give --llm-model the name that its server knows")
        seconds = os.environ.get("SITUATE_LLM_TIMEOUT") or "180"
        if not re.fullmatch(r"\d{1,6}(\.\d+)?", seconds) or not float(seconds):
            raise SituateError(f"SITUATE_LLM_TIMEOUT is {seconds!r}: set it to a number of seconds above 0")
        self._key = os.environ.get("SITUATE_LLM_KEY", "").strip()
        if not re.fullmatch(r"[ -~]*", self._key):
            raise SituateError("SITUATE_LLM_KEY holds characters that no key has: copy it again")
        self._url = parts._replace(path=parts.path.rstrip("/") or "/v1")
        self._name = f"the language model at {parts.netloc.rpartition('@')[2]}"
        self._model, self._seconds = model, float(seconds)
        self._options: Mapping[str, Any] = _OPTIONS

    def reply(self, messages: Sequence[Message], longest: int) -> str:
        """What the model says, less its thinking. Past `longest` characters it counts as unfinished."""
        client = self._client
        import openai

        attempt = 1
        while True:
            options = self._options
            try:
                return self._streamed(client, messages, longest, options)
            except openai.APIStatusError as error:
                refusal = self._refusal(error.status_code, error.body)
                if isinstance(refusal, ContextTooLongError):
                    raise refusal from None
                if refused := [name for name in options if error.status_code in (400, 422) and name in str(error.body)]:
                    self._options = {name: value for name, value in options.items() if name not in refused}
                    continue
                if error.status_code not in (429, 503) or attempt == _ATTEMPTS:
                    raise refusal from None
                asked = error.response.headers.get("retry-after", "")
                time.sleep(min(float(asked) if asked.isdecimal() else 2.0**attempt, _LONGEST_WAIT))
                attempt += 1
            except (openai.APITimeoutError, TimeoutError):
                raise SituateError(
                    f"{self._name} took over {self._seconds:g} s: raise SITUATE_LLM_TIMEOUT, or lower --passages"
                ) from None
            except openai.APIConnectionError:
                raise SituateError(f"cannot reach {self._name}: start its server, or correct --llm") from None
            except openai.APIError as error:  # sent within the stream
                raise self._refusal(None, error.body) from None

    @cached_property
    def _client(self) -> Any:
        try:
            import openai
        except ModuleNotFoundError:
            raise SituateError("--llm needs the openai client: install situate with its `llm` extra") from None
        local = self._url.hostname in ("localhost", "127.0.0.1", "::1")
        # Passages go to the named address alone, and the user's OpenAI account is not shown to it.
        headers: Any = {"OpenAI-Organization": openai.Omit(), "OpenAI-Project": openai.Omit()}
        key = self._key or "none"
        return openai.OpenAI(
            base_url=self._url.geturl(),
            api_key=key,
            default_headers=headers | {"Authorization": f"Bearer {key}"},
            timeout=self._seconds,
            max_retries=0,  # its own retries would sit out each time-out again
            http_client=openai.DefaultHttpxClient(follow_redirects=False, trust_env=not local),
        )

    def _streamed(self, client: Any, messages: Sequence[Message], longest: int, options: Mapping[str, Any]) -> str:
        import openai

        deadline, text, ending, tokens = time.monotonic() + self._seconds, "", "", 0
        with client.chat.completions.create(model=self._model, messages=messages, stream=True, **options) as stream:
            try:
                for chunk in stream:
                    for choice in chunk.choices or ():
                        text += (choice.delta and choice.delta.content) or ""
                        ending = (choice.finish_reason or ending).lower()
                    tokens = int((chunk.usage and chunk.usage.prompt_tokens) or tokens)
                    # A template may open the thinking itself, so any text may turn out to be thinking.
                    if len(text) > longest + _LONGEST_THOUGHT:
                        break
                    if not ending and time.monotonic() > deadline:
                        raise TimeoutError
            except openai.APITimeoutError:
                raise
            except (openai.APIConnectionError, ValueError, AttributeError, TypeError):  # cut, or not this protocol
                ending = ""
            except (openai.APIError, TimeoutError, SituateError):
                raise
            except Exception as error:  # an older client lets its HTTP library's errors through
                if "Timeout" in type(error).__name__:
                    raise TimeoutError from None
                ending = ""
        if _was_cut(messages, tokens):
            raise self._too_long()
        said = text.rpartition("</think>")[2].partition("<think>")[0].strip()
        if len(said) > longest or len(text) > longest + _LONGEST_THOUGHT:
            raise UnfinishedError(f"it ran past {longest:,} characters")
        if not ending:
            raise SituateError(f"the reply of {self._name} broke off: see its server's log, check --llm, and ask again")
        if ending not in _WHOLE:
            raise UnfinishedError(_CAUSES.get(ending, f"its server ended it with {ending[:40]!r}"))
        return said

    def _too_long(self) -> SituateError:
        return ContextTooLongError(f"the prompt is too long for {self._name}: give the model a larger context")

    def _refusal(self, status: int | None, body: object) -> SituateError:
        fields = body if isinstance(body, dict) else {}
        said = str(fields.get("message") or body or "")
        # With 429, "too many tokens" is a rate. Only a request that is too large by itself will never pass.
        too_long = (
            "request too large" in said.lower() if status == 429 else _TOO_LONG.search(f"{said} {fields.get('code')}")
        )
        if status == 413 or too_long:
            return self._too_long()
        said = " ".join((said.replace(self._key, "…") if self._key else said).split())[:200]
        cure = {
            401: "set SITUATE_LLM_KEY to its key",
            403: "set SITUATE_LLM_KEY to its key",
            404: "check --llm, which mostly ends in /v1, and --llm-model",
            429: "it is busy, or its quota is spent: try again later",
            503: "it is busy, or still loading: try again later",
        }.get(status or 0, "check --llm and --llm-model, and see its server's log")
        return SituateError(f"{self._name} failed ({', '.join(filter(None, [str(status or ''), said]))}): {cure}")


def _was_cut(messages: Sequence[Message], tokens: int) -> bool:
    """Whether the server read fewer tokens than the prompt must have, or just as many as fill a usual context."""
    least = sum(len(_PIECE.findall(message["content"])) for message in messages)
    return _CREDIBLE <= tokens < 0.9 * least or (tokens >= 1024 and tokens.bit_count() == 1)
