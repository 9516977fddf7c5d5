PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
# Two workers: each may be running a compiler or Yosys.
PYTEST := $(BIN)/python -m pytest -n 2 --dist worksteal
# pip compiles nothing, to install sooner. So Python must keep what it compiles: the tests start it hundreds of times.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo secure-boot secure-boot-route identity tls test test-slow test-full mutation report lint generate clean
.PHONY: litex litex-cycles litex-ecp5

demo: $(VENV)/.runtime
	@$(BIN)/ringlet demo

secure-boot: $(VENV)/.soc
	@$(BIN)/python examples/secure-boot/run.py

secure-boot-route: $(VENV)/.soc $(VENV)/.pnr
	@$(BIN)/python examples/secure-boot/board.py

identity: $(VENV)/.identity
	@$(BIN)/python examples/identity/run.py

tls: $(VENV)/.runtime
	@$(BIN)/python integrations/openssl/tls.py

litex: $(VENV)/.litex
	@$(BIN)/python -m ringlet_litex.demo simulate

litex-cycles: $(VENV)/.litex
	@$(BIN)/python -m ringlet_litex.demo cycles

litex-ecp5: $(VENV)/.litex $(VENV)/.pnr
	@$(BIN)/python -m ringlet_litex.demo ecp5

test: lint
	$(PYTEST) -m "not full and not slow"

test-slow: $(VENV)/.dev
	$(PYTEST) -m "slow and not full"

test-full: lint $(VENV)/.pnr
	$(PYTEST)
	$(BIN)/python -m tests.checks coverage

mutation: $(VENV)/.dev
	$(BIN)/python -m tests.checks mutation --again

report: $(VENV)/.pnr
	$(BIN)/ringlet report

# Verilator's lint and slang's elaboration run over every configuration, in tests/rtl/test_lint.py.
lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/python -m ringlet.generate --check rtl/generated

generate: $(VENV)/.runtime
	$(BIN)/python -m ringlet.generate rtl/generated
	$(BIN)/python -m ringlet.flow.fusesoc_library ringlet.core

clean:
	rm -rf $(VENV) build dist .*_cache .hypothesis

$(VENV)/.runtime: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --no-compile --editable .
	touch $@

$(VENV)/.dev $(VENV)/.identity $(VENV)/.litex $(VENV)/.pnr $(VENV)/.soc: $(VENV)/.%: $(VENV)/.runtime
	$(BIN)/python -m pip install --quiet --no-compile --editable ".[$*]"
	touch $@
