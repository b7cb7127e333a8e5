import schemathesis
from hypothesis import HealthCheck, Phase, assume, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

EXAMPLES = 4  # for each operation, of valid and of invalid requests


def test_no_request_gets_a_5xx_or_a_reply_outside_the_schema(serving, library):
    library.add("note", "A note.")
    with serving() as url:
        operations = [found.ok() for found in schemathesis.openapi.from_url(f"{url}/openapi.json").get_all_operations()]
        assert len(operations) >= 14
        for operation in operations:
            takes_input = len(operation.body) or len(operation.query)
            for mode in GenerationMode if takes_input else [GenerationMode.POSITIVE]:
                fuzz(operation.as_strategy(generation_mode=mode))


def fuzz(cases):
    @settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(cases, st.booleans())
    def run(case, of_a_real_document):
        for part in (case.query, case.body):
            if of_a_real_document and isinstance(part, dict) and "doc" in part:
                part["doc"] = "note"
        assume(len(ascii(case.query)) < 4000)  # uvicorn itself hangs up on a longer address
        case.call_and_validate(checks=[not_a_server_error, response_schema_conformance], timeout=120)

    run()
