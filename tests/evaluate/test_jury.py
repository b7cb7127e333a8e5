import json

import pytest
from chat_server import failure

REPLIES = {"kind": "3", "harsh": "<think>3 or 1?</think> Grade: 2.", "vague": "It is hard to say.", "wild": "10"}


@pytest.fixture
def endpoint(llm):
    """A juror's address, and the requests that it got."""

    def grade(handler):
        said = REPLIES.get(llm.requests[-1]["model"])
        return handler.stream(said) if said else failure(404, "no such model")(handler)

    llm.script = [grade]
    return f"url={llm.url}/v1", llm.requests


def judged(situate, beir, *jurors):
    return situate("eval", beir, "--compare", "terms", "--sample", 1, "--json", *(f"--jury={own}" for own in jurors))


def test_the_grade_is_the_mean_of_the_jurors_that_gave_one(situate, beir, endpoint):
    url, requests = endpoint
    result = judged(situate, beir, *(f"{url},model={model}" for model in REPLIES))
    assert result.json["measures"]["jury"] == 2.5 and "vague" in result.err and "wild" in result.err
    case = json.loads(requests[0]["messages"][1]["content"])
    assert case["reference"][-1] in case["result"] and case["question"].endswith("?")
    assert requests[0]["temperature"] == 0


def test_a_key_goes_only_to_the_juror_that_names_it(situate, beir, endpoint, monkeypatch):
    url, requests = endpoint
    monkeypatch.setenv("OPENAI_API_KEY", "made-up")
    monkeypatch.setenv("SITUATE_LLM_KEY", "another")
    judged(situate, beir, f"{url},model=kind", f"{url},model=kind,key=OPENAI_API_KEY")
    assert [request["headers"]["Authorization"] for request in requests] == ["Bearer none", "Bearer made-up"]


def test_a_juror_that_fails_is_named(situate, beir, endpoint):
    result = judged(situate, beir, f"{endpoint[0]},model=absent")
    assert result.code == 2 and "absent" in result.err and result.err.count("\n") == 1
