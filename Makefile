# Each target makes the virtual environment that it needs.
PYTHON ?= python3
BIN := $(if $(filter Windows_NT,$(OS)),Scripts,bin)
TORCH := torch==2.13.0
UV := uv==0.14.0
BIOME := @biomejs/biome@2.6.12
unexport PYTHONDONTWRITEBYTECODE  # without its cache, importing torch takes half a minute

.PHONY: demo models test lowest lint lint-page graphs reference

demo: .venv-demo/ready
	.venv-demo/$(BIN)/situate ask "How many people were randomised?" examples/knee-trial.md --index .venv-demo/index.sqlite

models: .venv/ready
	.venv/$(BIN)/situate models fetch

test: models
	OMP_NUM_THREADS=1 .venv/$(BIN)/pytest --numprocesses 2 --dist loadfile

lowest: models .venv-lowest/ready
	OMP_NUM_THREADS=1 .venv-lowest/$(BIN)/pytest -p no:cacheprovider tests/test_smoke.py tests/release

lint: .venv/ready
	.venv/$(BIN)/ruff check .
	.venv/$(BIN)/ruff format --check .
	.venv/$(BIN)/mypy
	.venv/$(BIN)/lint-imports

lint-page:
	npx --yes $(BIOME) lint --error-on-warnings

graphs: .venv/ready
	.venv/$(BIN)/python -m training.graphs

reference: .venv/ready
	.venv/$(BIN)/python -m situate.cli.reference docs/commands.md

.venv-demo/ready: pyproject.toml
	$(PYTHON) -m venv .venv-demo
	.venv-demo/$(BIN)/pip install --quiet --editable .
	touch $@

.venv/ready: pyproject.toml
	$(PYTHON) -m venv .venv
	.venv/$(BIN)/pip install --quiet --no-compile $(TORCH) $(UV)
	.venv/$(BIN)/uv pip install --quiet --system-certs --python .venv --editable ".[dev]"
	touch $@

# The oldest release of each dependency that pyproject.toml allows, of those that come as a wheel.
.venv-lowest/ready: .venv/ready
	$(PYTHON) -m venv --clear --without-pip .venv-lowest
	.venv/$(BIN)/uv pip install --quiet --system-certs --python .venv-lowest --resolution lowest-direct \
		--only-binary :all: --requirement pyproject.toml $(addprefix --extra ,ledger server mcp langchain llm)
	.venv/$(BIN)/uv pip install --quiet --system-certs --python .venv-lowest --editable . pytest hypothesis httpx openpyxl
	touch $@
