PYTHON ?= python3
BIN := .venv/bin
OLDEST := .venv-oldest
CHECK_PYTHON := import sys; sys.exit(None if sys.version_info >= (3, 11) else \
    "Hedgerow needs Python 3.11 or later, and %s is %d.%d. Name a newer one, as in `make run PYTHON=python3.12`." \
    % ((sys.executable,) + sys.version_info[:2]))
LOWER_BOUNDS := import tomllib; \
    needs = tomllib.load(open("pyproject.toml", "rb"))["project"]["dependencies"]; \
    print(*(need.replace(">=", "==") for need in needs), sep="\n")

.PHONY: oldest run quick test lint bench pictures

run: .venv/.app
	$(BIN)/hedgerow $(FLAGS)

quick: .venv/.dev
	$(BIN)/pytest -n auto --dist loadfile -m "not slow"

test: .venv/.dev
	$(BIN)/pytest -n auto --dist loadfile

# Every page, and the readers, on the oldest libraries that pyproject.toml allows.
oldest: $(OLDEST)/.ready
	$(OLDEST)/bin/pytest -n auto tests/pages/test_every_page.py tests/data -k "opens or not every_page"

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	@mkdir -p .venv/source && ln -sfn "$(CURDIR)" .venv/source/hedgerow
	$(BIN)/mypy

bench: .venv/.bench
	$(BIN)/python -m benchmarks $(if $(DATA),--data $(DATA)) $(ONLY)

pictures: .venv/.dev
	$(BIN)/python -m docs.pictures

.venv/bin/pip $(OLDEST)/bin/pip:
	@$(PYTHON) -c '$(CHECK_PYTHON)'
	$(PYTHON) -m venv $(@:/bin/pip=)

.venv/.app: pyproject.toml requirements.txt | .venv/bin/pip
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

.venv/.dev: .venv/.app
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@

.venv/.bench: .venv/.dev benchmarks/requirements.txt
	$(BIN)/python -m pip install --quiet -r benchmarks/requirements.txt
	@# Its Chow-Liu trees don't need the gigabytes of PyTorch that it asks for.
	$(BIN)/python -m pip install --quiet --no-deps deeprob-kit
	touch $@

$(OLDEST)/.ready: pyproject.toml | $(OLDEST)/bin/pip
	$(OLDEST)/bin/python -c '$(LOWER_BOUNDS)' > $(OLDEST)/bounds.txt
	$(OLDEST)/bin/python -m pip install --quiet -c $(OLDEST)/bounds.txt --editable ".[dev]"
	touch $@
