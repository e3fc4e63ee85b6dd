PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# The tested release. `make TORCH=torch` takes the newest; the package needs 2.11 or later.
TORCH ?= torch==2.13.0

.PHONY: demo test lint benchmark model walking

demo: $(VENV)/installed
	$(BIN)/modiffae demo

test: $(VENV)/installed-dev
	$(BIN)/pytest -n 2 --dist loadfile

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

benchmark: $(VENV)/installed-dev
	$(BIN)/python -m benchmarks

# Retrain the packaged models.
DATA ?= ../shared/data/rehab ../shared/data/kinect
model: $(VENV)/installed-train
	$(BIN)/modiffae train $(DATA) --all --overwrite -o src/modiffae/packaged/exercises

WALKS ?= ../shared/data/speeds
walking: $(VENV)/installed-train
	$(BIN)/modiffae train $(WALKS) --all --overwrite -o src/modiffae/packaged/walking

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable .
	$(BIN)/python -m compileall -q src
	touch $@

$(VENV)/installed-train: $(VENV)/installed
	$(BIN)/pip install --quiet "$(TORCH)" --editable ".[train]"
	touch $@

# Without npm or Chromium, the tests that need them are skipped.
$(VENV)/installed-dev: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet "$(TORCH)" --editable ".[dev]"
	$(BIN)/python -m compileall -q src
	if command -v npm >/dev/null; then npm install --silent --prefix $(VENV)/npm gltf-validator; fi
	touch $@
