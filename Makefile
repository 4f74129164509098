# make run            the demo, in a browser
# make run INPUT=FILE the same with your own articles; ARGS="--port 8080" passes options on
# make test           lint, types, import rules and tests
# make test-airflow   the whole cluster with Airflow, and its outages
# make test-cluster   the tests of the stores and the reports again, on PostgreSQL and OpenSearch

PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

# The shell reads the name from the environment, so that no character in it has a meaning.
export NEWS_INPUT := $(value INPUT)
unexport INPUT
# The tests start many processes, and each would otherwise compile what it imports again.
unexport PYTHONDONTWRITEBYTECODE

# These share one Airflow, and so one process.
ON_AIRFLOW := tests/jobs/test_airflow.py tests/cluster

.PHONY: run install test test-cluster test-airflow lint pytest pins

run: $(VENV)/requirements.txt
	$(BIN)/newsglass $(if $(value INPUT),run $(ARGS) -- "$$NEWS_INPUT",demo $(ARGS))

install: $(VENV)/requirements-dev.txt

test: $(VENV)/requirements-dev.txt
	$(MAKE) --no-print-directory --jobs 2 lint pytest

lint: $(VENV)/requirements-dev.txt
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

pytest: $(VENV)/requirements-dev.txt
	$(BIN)/pytest --numprocesses auto --dist worksteal $(addprefix --ignore=,$(ON_AIRFLOW)) $(ARGS)

ON_BOTH_BACK_ENDS := tests/store tests/reports tests/homes tests/pipeline/test_importing.py \
	tests/pipeline/test_deleting.py tests/pipeline/crawling/test_control.py tests/criteria/test_panels.py \
	tests/web/test_channels.py

test-cluster: $(VENV)/requirements-dev.txt
	$(BIN)/pytest --cluster -m "not server" $(ARGS) $(ON_BOTH_BACK_ENDS)

test-airflow: $(VENV)/requirements-dev.txt
	$(BIN)/pytest $(ARGS) $(ON_AIRFLOW)

pins: $(VENV)/requirements-dev.txt
	$(BIN)/uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate pyproject.toml -o requirements.txt
	$(BIN)/uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate pyproject.toml --extra dev -c requirements.txt -o requirements-dev.txt

$(VENV)/pyvenv.cfg:
	$(PYTHON) -m venv $(VENV)

# The copy of a requirements file in the environment says that it has been installed.
$(VENV)/requirements.txt: requirements.txt pyproject.toml | $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --requirement $< --editable .
	cp $< $@

# pip takes minutes over these.
$(VENV)/requirements-dev.txt: requirements-dev.txt pyproject.toml | $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --constraint $< uv
	$(BIN)/uv pip install --quiet --python $(VENV) --requirement $< --editable .
	cp $< $@
