title: Nine methods from one weak policy
scenarios: household-temporal
# From: cohabit train household-temporal --iterations 8
init: start.onnx
episodes: 1024
seeds: 5
recipe: { reward: outcome, blameTasks: 50, validateEvery: 4, valEpisodes: 20, valReplays: 0 }
baseline: grpo
rows:
  - grpo
  - gspo
  - gigpo
  - mappo
  - dars
  - fault
  - sharpo
  - harness-s
  - llawco
  - { name: start, episodes: 0, method: grpo }
  - { name: gigpo with progress, method: gigpo, recipe: { reward: progress } }
  - { name: own successes, method: llawco, recipe: { llawco: false } }
evaluations:
  - { name: val, episodes: 100, repeats: 1 }
  - { name: test houses, split: test, episodes: 60 }
  - { name: spatial, scenario: household-spatial, split: test, episodes: 20 }
  - { name: heterogeneous, scenario: household-heterogeneous, split: test, episodes: 20 }
  - { name: compact harness, split: test, episodes: 20, harness: compact }
  - { name: scripted partner, split: test, episodes: 20, partner: scripted }
