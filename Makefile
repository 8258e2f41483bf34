PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin
INSTALL_GENSIM := PIP_CONSTRAINT=constraints.txt PIP_BUILD_CONSTRAINT=constraints.txt \
	$(BIN)/python -m jurigraph.embeddings.install_gensim

.PHONY: demo test lint install check-wheel

demo: install
	$(BIN)/jurigraph demo

test: .venv/dev-installed
	$(BIN)/pytest $(ARGS)

lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: .venv/installed

check-wheel:
	$(PYTHON) .ci/check_install.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable .
	@$(INSTALL_GENSIM) || echo "Going on without word vectors."
	touch $@

.venv/dev-installed: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	$(INSTALL_GENSIM)
	touch .venv/installed $@
