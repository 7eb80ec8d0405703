"""Cohabit as PettingZoo and Gymnasium environments."""

try:
    import gymnasium as _gymnasium

    from cohabit.envs._seat import SeatEnv
    from cohabit.envs._team import TeamBatch, TeamEnv
    from cohabit.envs._vector import SeatVectorEnv
except ModuleNotFoundError as error:
    _advice = 'In a checkout of Cohabit, run: pip install "./python[envs]"'
    raise ModuleNotFoundError(f"The environments need {error.name}. {_advice}", name=error.name) from None

__all__ = ["SeatEnv", "SeatVectorEnv", "TeamBatch", "TeamEnv"]

_gymnasium.register("Cohabit-v0", "cohabit.envs:SeatEnv", vector_entry_point="cohabit.envs:SeatVectorEnv")
