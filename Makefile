PREFIX ?= $(HOME)/.local
SECONDS_EACH ?= 600
PARSERS ?= $(notdir $(wildcard fuzz/seeds/*))
VENV := target/venv
GAUSS := target/release/gauss
HOST = $(shell rustc -vV | sed -n 's/^host: //p')
VERSION = $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
DIST = gauss-$(VERSION)-$(HOST)

.PHONY: build demo test install dist openblas completions fuzz bench accuracy interop lint references constants startup-order

build: openblas
	cargo build --release --locked

openblas:
	@sh scripts/openblas.sh

# Fit Longley's economic data, then predict employment from a year's GNP and unemployment.
demo: build
	$(GAUSS) fit fixtures/longley.csv --keep TOTEMP,GNP,UNEMP \
	  | $(GAUSS) condition --given GNP=500000,UNEMP=4000 \
	  | $(GAUSS) describe --fields mean,sd,interval --format text

test: openblas
	cargo test --locked

install: build
	sh scripts/install.sh $(GAUSS) "$(DESTDIR)$(PREFIX)"
	@echo 'Installed $(PREFIX)/bin/gauss'

dist: build
	@if ldd $(GAUSS) 2>/dev/null | grep -E 'blas|fortran|gomp'; then \
	  echo 'The archive must not need BLAS: install the static libopenblas.a and libgfortran.a' >&2; exit 1; fi
	rm -rf target/dist/$(DIST)
	sh scripts/install.sh $(GAUSS) target/dist/$(DIST)
	cp -R README.md CHANGELOG.md LICENSE-MIT LICENSE-APACHE docs target/dist/$(DIST)
	sh scripts/notices.sh target/dist/$(DIST)/licenses
	tar -czf target/dist/$(DIST).tar.gz -C target/dist $(DIST)
	@echo 'Built target/dist/$(DIST).tar.gz'

completions: openblas
	cargo build --locked
	for pair in bash:gauss.bash zsh:_gauss fish:gauss.fish powershell:_gauss.ps1 elvish:gauss.elv; do \
	  target/debug/gauss completions $${pair%:*} > completions/$${pair#*:}; done

fuzz: openblas
	for parser in $(PARSERS); do mkdir -p fuzz/corpus/$$parser && \
	  cargo fuzz run --sanitizer none $$parser fuzz/corpus/$$parser fuzz/seeds/$$parser fixtures/exports \
	    -- -max_total_time=$(SECONDS_EACH) -timeout=10 || exit; done

# The targets below need Python 3.11 or later.
$(VENV)/ready: scripts/requirements.txt
	python3 -m venv $(VENV)
	$(VENV)/bin/pip install --quiet -r $<
	touch $@

bench: build $(VENV)/ready
	$(VENV)/bin/python benches/bench.py $(GAUSS) $(PARTS) --only '$(ONLY)'

accuracy: openblas $(VENV)/ready
	mkdir -p target/references
	$(VENV)/bin/python fixtures/references/generate.py target/references --cases 500 --large 30 60 100 100 100
	GAUSS_REFERENCES=target/references cargo test --locked --test cli references -- --nocapture

# Runs the recipes that need jq, numpy, pandas and R.
interop: openblas $(VENV)/ready
	PATH="$(CURDIR)/$(VENV)/bin:$$PATH" cargo test --locked --test cli -- --ignored

lint: $(VENV)/ready
	$(VENV)/bin/ruff check --no-cache --config .ci/pyproject.toml .
	$(VENV)/bin/ruff format --no-cache --config .ci/pyproject.toml --check benches fixtures scripts
	$(VENV)/bin/mypy --config-file .ci/pyproject.toml
	shellcheck .ci/run scripts/*.sh

references: $(VENV)/ready
	$(VENV)/bin/python fixtures/references/generate.py fixtures/references
	$(VENV)/bin/python fixtures/references/long.py fixtures/references

constants: $(VENV)/ready
	$(VENV)/bin/python scripts/qmc_constants.py | rustfmt > target/constants.rs
	mv target/constants.rs src/probability/constants.rs

startup-order: openblas $(VENV)/ready
	cargo rustc --release --locked --bin gauss -- -C strip=none
	$(VENV)/bin/python benches/startup.py $(GAUSS) > target/startup.ld
	mv target/startup.ld scripts/startup.ld
