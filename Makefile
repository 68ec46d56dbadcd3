PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: demo install test bench bench-gpu pin

demo: .venv/installed
	$(BIN)/bertkit train examples/reviews.csv --out demo-model --layers 3 --overwrite
	$(BIN)/bertkit predict demo-model --text "A quiet, wonderful film." --text "The soup was cold and nobody cared."
	$(BIN)/bertkit explain demo-model --text "Slow to arrive, but worth every penny." --html demo-model/why.html

install: .venv/installed

test: .venv/installed-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest

DATA ?= data
bench: .venv/installed-benchmarks
	$(BIN)/python benchmarks/accuracy.py banking77 imdb-slice --data $(DATA)
	$(BIN)/python benchmarks/predict.py --data $(DATA)
	$(BIN)/python benchmarks/train.py last score --data $(DATA)
	$(BIN)/python benchmarks/training_rates.py --data $(DATA)
	$(BIN)/python benchmarks/optimize.py banking77 --data $(DATA)

bench-gpu: .venv/installed-benchmarks
	$(BIN)/python benchmarks/gpu.py

# Record the versions in .venv as the development environment. A local tag such as +cpu is for one platform only.
pin:
	$(BIN)/python -m pip freeze --exclude-editable | sed 's/+.*//' > constraints.txt

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(PIP) "pip>=25.1"
	$(PIP) --editable ".[export,japanese,optimize,serve,tune]"
	touch $@

.venv/installed-%: .venv/installed
	$(PIP) --group test --group $*
	touch $@
