# Chooses each method's learning rate for methods.yaml, whose other settings it repeats. Its seed is not one of that study's.
title: Two learning rates for each method
scenarios: coop-secret
conditions: { ticks: 1200 }
init: start.onnx
episodes: 384
seeds: [100]
recipe: { reward: outcome, episodes: 32, epochs: 2, minibatches: 4, entropy: 0, talk: 0, valEpisodes: 1, valReplays: 0 }
rows:
  - { name: grpo 0.002, method: grpo, recipe: { learningRate: 0.002 } }
  - { name: grpo 0.005, method: grpo, recipe: { learningRate: 0.005 } }
  - { name: gspo 0.002, method: gspo, recipe: { learningRate: 0.002 } }
  - { name: gspo 0.005, method: gspo, recipe: { learningRate: 0.005 } }
  - { name: gigpo 0.002, method: gigpo, recipe: { learningRate: 0.002 } }
  - { name: gigpo 0.005, method: gigpo, recipe: { learningRate: 0.005 } }
  - { name: mappo 0.002, method: mappo, recipe: { learningRate: 0.002 } }
  - { name: mappo 0.005, method: mappo, recipe: { learningRate: 0.005 } }
  - { name: dars 0.002, method: dars, recipe: { learningRate: 0.002, dars: { clip: 0.3, decay: 0.5 } } }
  - { name: dars 0.005, method: dars, recipe: { learningRate: 0.005, dars: { clip: 0.3, decay: 0.5 } } }
  - { name: fault 0.002, method: fault, recipe: { learningRate: 0.002 } }
  - { name: fault 0.005, method: fault, recipe: { learningRate: 0.005 } }
  - { name: sharpo 0.002, method: sharpo, recipe: { learningRate: 0.002 } }
  - { name: sharpo 0.005, method: sharpo, recipe: { learningRate: 0.005 } }
  - {
      name: harness-s 0.002,
      method: harness-s,
      recipe: { learningRate: 0.002, rescue: { tasks: 12, routerEpisodes: 60 }, minibatches: 5 },
    }
  - {
      name: harness-s 0.005,
      method: harness-s,
      recipe: { learningRate: 0.005, rescue: { tasks: 12, routerEpisodes: 60 }, minibatches: 5 },
    }
  - { name: llawco 0.002, method: llawco, recipe: { learningRate: 0.002, llawco: { episodes: 120 } } }
  - { name: llawco 0.005, method: llawco, recipe: { learningRate: 0.005, llawco: { episodes: 120 } } }
evaluations:
  - { name: val, episodes: 80, repeats: 1 }
