PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench pictures

run: .venv/.app
	$(BIN)/hedgerow $(FLAGS)

test: .venv/.dev
	$(BIN)/pytest -n auto --dist loadfile

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	@mkdir -p .venv/source && ln -sfn "$(CURDIR)" .venv/source/hedgerow
	$(BIN)/mypy

bench: .venv/.bench
	$(BIN)/python -m benchmarks $(if $(DATA),--data $(DATA)) $(ONLY)

pictures: .venv/.dev
	$(BIN)/python -m docs.pictures

.venv/.app: pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.dev: .venv/.app
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@

.venv/.bench: .venv/.dev benchmarks/requirements.txt
	$(BIN)/python -m pip install --quiet -r benchmarks/requirements.txt
	@# Its Chow-Liu trees don't need the gigabytes of PyTorch that it asks for.
	$(BIN)/python -m pip install --quiet --no-deps deeprob-kit
	touch $@
