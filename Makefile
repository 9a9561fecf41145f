PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: run test lint bench messages

run: .venv/installed
	$(BIN)/pssa serve --demo --open $(ARGS)

# The processes share the cores already, and spare threads would only spin.
test: export OMP_NUM_THREADS = 1
test: .venv/installed-dev
	$(BIN)/pytest -n 4 --dist loadfile --no-loadscope-reorder $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: .venv/installed-dev
	$(BIN)/python benchmarks/speed.py $(ARGS)

# Needs GNU gettext. The compiled catalogue is committed, so that users do not.
messages: .venv/installed
	$(BIN)/pssa makemessages -l ja --no-location --no-obsolete --no-wrap -i tests -i benchmarks -i docs
	msgfmt --check-format -o annotation_site/locale/ja/LC_MESSAGES/django.mo annotation_site/locale/ja/LC_MESSAGES/django.po

.venv/installed: pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt -e .
	touch $@

.venv/installed-dev: .venv/installed requirements-dev.txt
	$(BIN)/python -m pip install --quiet -r requirements-dev.txt
	touch $@
