"""The language-model learner of `cohabit train --learner lm:MODEL`. It runs as `python -m cohabit.learner`."""

__all__: list[str] = []
