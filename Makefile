VERSION := $(shell cat .python-version)
PYTHON ?= python$(VERSION)
# The client needs no TensorFlow, so it is tested on the newest Python too, where that is installed.
CLIENT_PYTHON ?= python3.15
BIN := .venv/bin

.PHONY: demo playground tables test

demo: .venv/installed
	$(BIN)/python tools/demo.py demo

playground: .venv/installed
	$(BIN)/tpsynth serve

# make tables MINUTES=20 DATA=FACES,PEOPLE. FLAGS takes the tool's others: see docs/ablations.md.
tables: .venv/installed
	$(BIN)/python tools/tables.py --minutes=$(or $(MINUTES),20) --data=$(DATA) $(FLAGS)

test: .venv/installed $(if $(shell $(CLIENT_PYTHON) -V 2>/dev/null),.venv/client/installed)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/pytest -q --numprocesses=2 --dist=worksteal

# Named by version, so that an environment of an earlier Python is replaced.
$(BIN)/pip$(VERSION):
	$(if $(filter $(VERSION).%,$(shell $(PYTHON) -V 2>/dev/null)),,$(error tpsynth needs \
		Python $(VERSION): install it, for example with `uv python install $(VERSION)`, or set PYTHON))
	$(PYTHON) -m venv --clear .venv

.venv/installed: $(BIN)/pip$(VERSION) setup.py constraints.txt
	$(BIN)/pip install --quiet --no-compile --constraint constraints.txt --editable ".[onnx,test]"
	touch $@

.venv/client/installed: .venv/installed serving/client/setup.py
	$(CLIENT_PYTHON) -m venv .venv/client
	.venv/client/bin/pip install --quiet --editable serving/client
	touch $@
