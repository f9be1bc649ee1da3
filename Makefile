PYTHON ?= python3
BIN := .venv/bin
FULL := .venv-full/bin
INSTALL := -m pip install --quiet --disable-pip-version-check -c constraints.txt

# The newest torch may bring gigabytes of CUDA, which no test needs.
TORCH ?= torch==2.13.0
# docs/guides/connect-a-model.md names these versions.
VERSION_llama.cpp := 9222=cpu*
VERSION_ollama := 0.24.0=cpu*
VERSION_actionlint := 1.7.12
TOOLS := .tools/llama.cpp/.installed .tools/ollama/.installed .tools/actionlint/.installed
NODE_APPS := tests/full/frameworks/node_modules/.installed

# Without cached bytecode, every process that a test starts would compile the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: install demo test test-full lint bench browser docs apps-lock dist check-release

install: .venv/.installed

demo: install
	$(BIN)/redhanded demo

test: lint
	$(BIN)/redhanded download
	$(BIN)/pytest -n 2

test-full: browser $(TOOLS) .venv-full/.installed .venv-apps/.installed $(NODE_APPS)
	$(FULL)/redhanded download
	$(FULL)/pytest -m full -p full.no_skips

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: browser .venv-full/.installed .venv-apps/.installed
	$(FULL)/redhanded download
	$(FULL)/python -m benchmarks

docs: .venv/.dev
	$(BIN)/python -m scripts.catalogue_page
	$(BIN)/python -m scripts.reference_page
	$(BIN)/redhanded report --format schema --output docs/summary.schema.json

apps-lock: .venv/.dev
	$(BIN)/uv pip compile --quiet --no-header --no-annotate tests/apps.in -o tests/apps.txt

dist: .venv/.dev
	$(BIN)/python -m hatchling build --clean

check-release: .venv/.dev
	$(BIN)/python -m scripts.check_release

$(BIN)/python $(FULL)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"redhanded needs Python 3.11 or later. Name one: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(@:/bin/python=)

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python $(INSTALL) -e '.[local,judges]'
	$(BIN)/python -m compileall -q src
	$(BIN)/redhanded download || echo "Until that is mended, the judges read only the wording." >&2
	@touch $@

.venv/.dev: Makefile pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python $(INSTALL) -e '.[local,judges,datasets,charts,mlflow,mcp,dev,sdks]'
	@touch $@ .venv/.installed

.venv-full/.installed: Makefile pyproject.toml constraints.txt | $(FULL)/python
	$(FULL)/python $(INSTALL) '$(TORCH)' -e '.[local,judges,datasets,charts,mlflow,mcp,hf,ray,dev,sdks]'
	@touch $@

.venv-apps/.installed: tests/apps.txt | .venv/.dev
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(@D)
	$(BIN)/uv pip sync --quiet --python $(@D)/bin/python $<
	@touch $@

$(NODE_APPS): tests/full/frameworks/package-lock.json
	@command -v npm >/dev/null || { echo "make test-full needs node and npm on PATH." \
		"On Debian: apt-get install nodejs npm" >&2; exit 1; }
	npm ci --prefix $(<D) --silent --ignore-scripts --no-audit --no-fund --no-update-notifier
	@touch $@

.tools/%/.installed:
	@command -v micromamba >/dev/null || { echo "make test-full installs $* from conda-forge" \
		"with micromamba, which is not on PATH. Install micromamba, then run it again." >&2; exit 1; }
	rm -rf $(@D)
	micromamba create --yes --quiet --prefix "$(CURDIR)/$(@D)" --override-channels \
		--channel conda-forge '$*=$(VERSION_$*)'
	@touch $@

browser:
	@command -v chromium >/dev/null || { echo "make test-full needs chromium on PATH." \
		"On Debian: apt-get install chromium" >&2; exit 1; }
