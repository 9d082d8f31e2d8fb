PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed-$(or $(ROS_DISTRO),wheels)

# The user's text reaches recipes through the environment, so neither make nor a shell expands it.
override INPUT := $(value INPUT)
override DESCRIPTION := $(value DESCRIPTION)
override DATA := $(value DATA)
override SPEED := $(value SPEED)
export INPUT DESCRIPTION DATA SPEED
MAKEOVERRIDES :=

.PHONY: help install demo test bench fit lint

help:
	@echo 'make install   set up .venv'
	@echo 'make demo      run the node on real footage   [INPUT=bag-or-video] [DESCRIPTION="..."] [SPEED=0.5]'
	@echo 'make test      run the tests'
	@echo 'make bench     run the benchmarks             [DATA=folder]'
	@echo 'make fit       fit the weights again          DATA=folder'
	@echo 'make lint      run ruff, import-linter and mypy'

install: $(INSTALLED)

demo: install
	@$(BIN)/python -m examples.demo $${INPUT:+"--input=$$INPUT"} \
		$${DESCRIPTION:+"--description=$$DESCRIPTION"} $${SPEED:+"--speed=$$SPEED"}

test: install
	$(BIN)/ormot download --profile cpu
	$(BIN)/python -m pytest

bench: install
	@$(BIN)/python -m benchmarks $${DATA:+"--data=$$DATA"}

fit: install
	@$(BIN)/python -m fitting.discriminant $${DATA:+"--data=$$DATA"}
	@$(BIN)/python -m fitting.hunch $${DATA:+"--data=$$DATA"}
	@$(BIN)/python -m fitting --profile cpu $${DATA:+"--data=$$DATA"}

lint: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports --no-logo
	$(BIN)/mypy

$(INSTALLED): pyproject.toml setup.py CMakeLists.txt \
		$(wildcard requirements/*.txt action/* msg/* srv/* resource/*.* resource/stand_ins/*/*)
	@$(PYTHON) requirements/install.py
	@rm -f .venv/installed-*
	@touch $@
