scenarios: transport-small
episodes: 1920
seeds: 3
recipe: { validateEvery: 100, valEpisodes: 8 }
rows: [mappo, grpo, gspo, gigpo, imitate]
evaluations:
  - { name: val, episodes: 100, repeats: 1 }
