PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
NOT_INSTALLED := { echo "Could not install the Python packages: check the network and try again." >&2; exit 1; }
CORE := $(shell find linkage_core -name '*.py' -o -name '*.json' -o -name '*.csv')
BENCH := $(BIN)/python -m benchmarks
SCHOLAR = $(addprefix $(DATA)/same_language/dblp_scholar/,left.csv right.csv)
PRINTS = $(addprefix $(DATA)/cross_language/prints_dev/,ja.csv en.csv)

.PHONY: run install bench test test-slow lint messages constraints release-fixture

# Options go in ARGS: make run ARGS="--port 8080"
run: install
	@exec $(BIN)/linkserver serve $(ARGS)

install: .venv/warmed-up

test: install .venv/tools-installed
	$(BIN)/pytest -m "not slow" $(ARGS)

test-slow: install .venv/tools-installed
	$(BIN)/pytest -m slow $(ARGS)

# About 45 minutes on two cores. docs/benchmarks.md says what DATA and PEERS hold.
bench: install .venv/tools-installed .venv/peers/installed
	$(BENCH).peers $(DATA) $(PEERS) .venv/peers/bin/python
	$(BENCH).crf_paper $(DATA)
	$(BENCH).server $(SCHOLAR)
	$(BENCH).server $(DATA)/same_language/historical_50k/records.csv
	$(BENCH).server $(PRINTS)
	$(BENCH).features $(DATA)
	$(BENCH).workers $(DATA)/same_language/historical_50k/records.csv
	$(BENCH).scale $(DATA)
	$(BENCH).generated $(DATA) duplicates 200000 build/bench
	$(BENCH).importing build/bench/records.csv
	$(BENCH).pages links
	$(BENCH).pages duplicates
	$(BENCH).pages accepted
	$(BENCH).crowd $(SCHOLAR)
	$(BENCH).review $(PRINTS)
	$(BENCH).cancelling

.venv/peers/installed: | $(BIN)/pip
	@test -d "$(DATA)" -a -d "$(PEERS)" || { echo "Name the two folders: make bench DATA=… PEERS=…" >&2; exit 1; }
	$(PYTHON) -m venv .venv/peers
	.venv/peers/bin/pip install --quiet --requirement $(PEERS)/requirements.txt
	@touch $@

lint: .venv/tools-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/python -W ignore:Got:RuntimeWarning manage.py makemigrations --check --dry-run
	$(BIN)/lint-imports --no-cache --no-logo

# Needs GNU gettext. The compiled catalogue is committed, so that users do not.
messages: .venv/installed
	$(BIN)/python manage.py makemessages --locale ja --no-location --no-wrap --no-obsolete --ignore tests --ignore build
	$(BIN)/python manage.py compilemessages --locale ja --ignore .venv

# Records the versions installed here as the tested ones.
constraints: .venv/tools-installed
	$(BIN)/python -m pip freeze --exclude-editable > constraints.txt

# Saves a small backup and the exported models of this version, which the tests of every later one open.
release-fixture: install .venv/tools-installed
	$(BIN)/python -m tests.linkserver.operating.releasing

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "linkserver needs Python 3.11 or later: name one, as in make run PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing the Python packages (a few minutes, this once)"
	@$(PIP) --constraint constraints.txt --editable . || $(NOT_INSTALLED)
	@touch $@

.venv/tools-installed: .venv/installed
	@echo "Installing the test tools"
	@$(PIP) --constraint constraints.txt --editable '.[dev]' || $(NOT_INSTALLED)
	@touch $@

# Numba does not notice that a kernel which another file's kernel calls has changed.
.venv/kernels-cleared: $(shell grep -rl --include='*.py' njit linkage_core) | $(BIN)/pip
	@find linkage_core -name '*.nb[ic]' -delete
	@touch $@

.venv/warmed-up: .venv/installed .venv/kernels-cleared $(CORE)
	@echo "Compiling the dictionaries and the kernels"
	@$(BIN)/python -m linkage_core.warm_up
	@touch $@
