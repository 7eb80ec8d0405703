"""Python agents for Cohabit. The environments for trainers are in `cohabit.envs`."""

from cohabit._errors import CohabitError
from cohabit._pictures import Picture
from cohabit._play import play
from cohabit._runs import read_run
from cohabit._types import Agent, Answer, Seat, Turn

__all__ = ["Agent", "Answer", "CohabitError", "Picture", "Seat", "Turn", "play", "read_run"]
