import socket

import pytest
from chat_server import TOO_LONG, failure

from situate import SituateError
from situate.models.chat import SERVERS, Chat, ContextTooLongError, UnusableError

ASKED = [{"role": "user", "content": "From where?"}]


@pytest.fixture
def saying(llm):
    def reply(*script, asked=ASKED):
        llm.script = script
        return Chat(llm.url, "small").reply(asked, 100, {"type": "object"})

    return reply


def test_only_our_own_key_is_sent(saying, llm, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "OPENAI_ADMIN_KEY"):
        monkeypatch.setenv(name, "private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Api-Key: private\nauthorization: private")
    saying("Oban")
    monkeypatch.setenv("SITUATE_LLM_KEY", "ours")
    saying("Oban")
    first, second = llm.requests
    assert "private" not in str(first["headers"]) + str(second["headers"])
    assert second["headers"]["Authorization"] == "Bearer ours"
    assert (second["path"], second["model"]) == ("/v1/chat/completions", "small")


def test_the_model_is_told_not_to_think_and_is_not_made_greedy(saying, llm):
    saying("Oban")
    (request,) = llm.requests
    assert request["reasoning_effort"] == "none" and request["temperature"] > 0
    assert request["response_format"]["json_schema"]["schema"] == {"type": "object"}


@pytest.mark.parametrize(
    ("script", "said"),
    [
        (["<think>Mull?</think>\nOban"], "Oban"),
        (["Hm, Mull? " * 600 + "</think>Oban"], "Oban"),
        (["<think>Oban"], ""),
        ([lambda handler: handler.stream("Mull, perhaps", field="reasoning")], ""),
        ([lambda handler: handler.stream('{"says": false}', field="reasoning_content")], '{"says": false}'),
        ([failure(429, "slow down"), "Oban"], "Oban"),
    ],
)
def test_the_reply_is_what_is_said_after_the_thinking(saying, script, said):
    assert saying(*script) == said


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        (lambda handler: handler.stream("12%", ending="abort"), "its server said 'abort'"),
        (lambda handler: handler.stream("12%", ending="content_filter"), "content_filter"),
        (lambda handler: handler.stream("12% but", ending="length"), "out of room"),
        (lambda handler: handler.stream("Oban " * 100, ending=None), "too long"),
        (lambda handler: handler.stream("Wait, " * 9000, ending=None, field="reasoning"), "too long"),
    ],
)
def test_an_unfinished_reply_is_of_no_use(saying, step, cause):
    with pytest.raises(UnusableError, match=cause):
        saying(step)


def test_endless_json_is_not_waited_for(saying, llm):
    def ramble(handler):
        handler.stream('{"words": "' + "Oban " * 30, ending=None)
        llm.over.wait()

    with pytest.raises(UnusableError, match="too long"):
        saying(ramble)


def raw(status, kind, body):
    def step(handler):
        handler.start(status, {"Content-Type": kind, "Retry-After": "0"})
        handler.wfile.write(body.encode())

    return step


@pytest.mark.parametrize(
    "step",
    [
        raw(400, "application/json", '{"error": "Cannot truncate prompt with n_keep (9000) >= n_ctx (4096)"}'),
        raw(200, "text/event-stream", 'event: error\ndata: {"error": {"message": "when context the overflows"}}\n\n'),
        raw(400, "application/json", '{"error": {"message": "Shorten it.", "code": "context_length_exceeded"}}'),
        failure(400, "Input tokens exceed the configured limit of 272000 tokens."),
        failure(429, "Request too large for the model on tokens per min (TPM): Limit 30000, Requested 41000."),
    ],
)
def test_each_servers_overflow_is_recognised(saying, step):
    with pytest.raises(ContextTooLongError):
        saying(step)


@pytest.mark.parametrize("tokens", [1024, 2048, 2050, 4098, 300])
def test_a_prompt_that_is_cut_in_silence_is_noticed_though_its_words_are_long(saying, tokens):
    asked = [{"role": "user", "content": "Die Kündigungsschutzbestimmungen bleiben unberührt. " * 200}]
    assert saying(lambda handler: handler.stream("Ja", tokens=3000), asked=asked) == "Ja"
    with pytest.raises(ContextTooLongError):
        saying(lambda handler: handler.stream("Ja", tokens=tokens), asked=asked)


@pytest.mark.parametrize(
    ("option", "refusal"),
    [
        ("temperature", failure(400, "Unsupported value: 'temperature' does not support 0.6 with this model.")),
        ("stream_options", raw(422, "application/json", '{"detail": [{"loc": ["body", "stream_options"]}]}')),
        ("reasoning_effort", failure(400, 'invalid think value: "none"')),
        ("response_format", failure(400, "json_schema is not supported by this model")),
    ],
)
def test_an_option_that_is_refused_is_not_sent_again(llm, option, refusal):
    chat, llm.script = Chat(llm.url, "small"), [refusal, "Oban"]
    assert [chat.reply(ASKED, 100, {"type": "object"}) for _ in range(2)] == ["Oban", "Oban"]
    assert [option in request for request in llm.requests] == [True, False, False]


def garbage(handler):
    handler.start(200, {"Content-Type": "text/event-stream"})
    handler.wfile.write(b'data: {"choices": [{"del\n\n')


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (failure(429, "slow\ndown"), "429, slow down.*try again later"),
        (failure(401, "wrong key hunter2"), "wrong key ….*SITUATE_LLM_KEY"),
        (failure(429, "too many tokens"), "try again later"),
        (failure(400, "bad temperature"), "400, bad temperature"),
        (failure(404, "no such model"), "give --llm-model one of 'large:latest', 'small'"),
        (failure(500, "out of memory"), "out of memory"),
        (failure(307, "moved", Location="/elsewhere"), "307"),
        (TOO_LONG, "too long.*larger context"),
        (lambda handler: handler.stream("12% [2]", ending=None), "broke off"),
        (lambda handler: handler.stream("12% [2]", ending=None, **{"Content-Length": "9999"}), "broke off"),
        (garbage, "broke off"),
    ],
)
def test_a_failure_ends_in_one_line(saying, llm, monkeypatch, step, message):
    monkeypatch.setenv("SITUATE_LLM_KEY", "hunter2")
    with pytest.raises(SituateError, match=message) as caught:
        saying(step)
    assert "\n" not in str(caught.value)
    assert {request["path"] for request in llm.requests} == {"/v1/chat/completions"}


@pytest.mark.parametrize("started", [False, True])
def test_a_silent_server_is_given_up(saying, llm, monkeypatch, started):
    def stall(handler):
        if started:
            handler.stream("12% [2]", ending=None)
        llm.over.wait()

    monkeypatch.setenv("SITUATE_LLM_TIMEOUT", "0.2")
    with pytest.raises(SituateError, match=r"0\.2 s: raise SITUATE_LLM_TIMEOUT"):
        saying(stall)


def test_a_refused_connection_names_the_address():
    with socket.socket() as deaf:  # bound and not listening, so the port is nobody else's
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(SituateError, match=f"cannot reach the language model at {address}.*refused"):
            Chat(f"http://{address}/v1", "small").reply(ASKED, 100)


@pytest.mark.parametrize("url", ["localhost:1", "http://[", "", "olama"])
def test_a_bad_address_is_refused(url):
    with pytest.raises(SituateError, match="--llm names no server: give ollama"):
        Chat(url, "small")


def test_a_servers_name_stands_for_its_usual_address():
    assert [Chat(name, "small").address for name in SERVERS] == ["localhost:11434", "localhost:1234", "localhost:8080"]
