PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
SUDO = $(if $(filter 0,$(shell id -u)),,sudo)

.PHONY: play demo test lint bench bench-briefly image image-test release boards test-boards words lock tools clean

# The virtual table in a browser.
play: $(VENV)/.installed
	$(BIN)/companion run --virtual $(ARGS)

# A whole refereed game in the terminal.
demo: $(VENV)/.installed
	$(BIN)/companion demo $(ARGS)

test: $(VENV)/.installed-test
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 $(ARGS)

lint: tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The figures in docs/figures.md, but for the card's. It takes about an hour, and wants an idle machine.
bench: RUNS = "referee -n 8 --seed 61000" "referee -n 24 --seed 70000 --game ludo --manner lapses" referee_stress computer \
	rules scan startup watchers kills "sync_order --throws 30" "day --idle-scan-ms 500" cafe
# Shows that the benchmarks which no test calls still run. Its figures mean nothing.
bench-briefly: RUNS = "referee_stress --boards 1 --hours 1" "rules -n 1" scan "watchers --watchers 2 --seconds 15" \
	"kills --kills 10" "day --hours 0.1 --idle-scan-ms 500"
bench bench-briefly: $(VENV)/.installed-bench
	for run in $(RUNS); do echo "== $$run"; $(BIN)/python -m benchmarks.$$run || exit 1; done

# A card image in dist/, from 64-bit Raspberry Pi OS Lite: make image BASE=FILE.img.xz COUNTRY=DE TIME_ZONE=Europe/Berlin
image:
	$(SUDO) systemd/image/build.sh $(if $(COUNTRY),--country "$(COUNTRY)") $(if $(TIME_ZONE),--time-zone "$(TIME_ZONE)") \
		$(ARGS) "$(patsubst ~/%,$(HOME)/%,$(BASE))"

# Builds an image on Debian, boots it under QEMU and cuts its power twenty times. See docs/image.md.
image-test: $(VENV)/.installed-release
	$(SUDO) $(BIN)/python -B -m benchmarks.boot $(ARGS)

# The file that updates a table from its staff page or a USB stick.
release: $(VENV)/.installed-release
	$(BIN)/python -m companion.appliance.updates.release $(ARGS)

# Remakes the circuit boards, sheets, printed parts and parts list. hardware/README.md lists the programs that it needs.
boards: $(VENV)/.installed-hardware
	$(BIN)/python -m hardware.refresh

# Checks them with KiCad, ngspice and OpenSCAD, and reads the Gerbers back. Nothing in it skips.
test-boards: $(VENV)/.installed-test $(VENV)/.installed-hardware
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 tests/hardware/boards $(ARGS)

# Brings the translations up to date with the source.
words: $(VENV)/.installed
	$(BIN)/python -m companion.words

# Pins every package's version, with no download addresses. It needs uv.
lock:
	uv pip compile --quiet --universal --python-version 3.11 --all-extras --no-header --no-annotate \
		--output-file constraints.txt pyproject.toml

tools: $(VENV)/.installed-test $(VENV)/.installed-lint $(VENV)/.installed-hardware

clean:
	rm -rf $(VENV) build dist

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' \
		|| { echo "Python 3.11 or newer is needed. Name one with: make PYTHON=python3.11"; exit 1; }
	$(PYTHON) -m venv $(VENV) || { rm -rf $(VENV); exit 1; }

$(VENV)/.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable .
	@touch $@

$(VENV)/.installed-%: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable '.[$*]'
	@touch $@
