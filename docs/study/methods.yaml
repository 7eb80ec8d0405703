# tuning.yaml chose each method's learning rate. A control or an ablation has the rate of its method.
title: Nine methods from one weak policy
scenarios: coop-secret
conditions: { ticks: 1200 }
# From: cohabit train coop-secret --method dagger --ticks 1200 --iterations 10
init: start.onnx
episodes: 384
seeds: 5
recipe: { reward: outcome, episodes: 32, epochs: 2, minibatches: 4, entropy: 0, talk: 0, valEpisodes: 1, valReplays: 0 }
baseline: start
rows:
  - { name: start, method: grpo, episodes: 0 }
  - { name: start with hooks, method: grpo, episodes: 0, harness: hidden.yaml }
  - { name: scripted, agent: scripted }
  - grpo
  - { name: gspo, baseline: grpo }
  - { name: gigpo, baseline: grpo, recipe: { learningRate: 0.005 } }
  - { name: mappo, baseline: grpo }
  - { name: dars, baseline: gigpo, recipe: { learningRate: 0.005, dars: { clip: 0.3, decay: 0.5 } } }
  - name: dars without edges
    method: dars
    baseline: dars
    recipe: { learningRate: 0.005, dars: { clip: 0.3, decay: 0.5, edges: none } }
  - { name: fault, baseline: grpo }
  - { name: fault without blame, method: fault, baseline: fault, recipe: { fault: { blame: false } } }
  - { name: sharpo, baseline: grpo }
  - { name: sharpo without reweighting, method: sharpo, baseline: sharpo, recipe: { sharpo: { mix: 0 } } }
  # Rescues count as rollouts and leave fewer iterations, so a fifth minibatch makes up the optimiser steps.
  - name: resampling
    method: harness-s
    baseline: grpo
    recipe: { learningRate: 0.005, minibatches: 5, rescue: { source: resample, tasks: 12, routerEpisodes: 60 } }
  - name: harness-s
    baseline: resampling
    recipe: { learningRate: 0.005, minibatches: 5, rescue: { tasks: 12, routerEpisodes: 60 } }
  - name: harness-s without a router
    method: harness-s
    baseline: harness-s
    recipe: { learningRate: 0.005, minibatches: 5, rescue: { source: random, tasks: 12, routerEpisodes: 60 } }
  - { name: own successes, method: llawco, recipe: { learningRate: 0.002, llawco: false } }
  - { name: llawco, baseline: own successes, recipe: { learningRate: 0.002, llawco: { episodes: 120 } } }
  - name: llawco without its filter
    method: llawco
    baseline: llawco
    recipe: { learningRate: 0.002, llawco: { episodes: 120, filter: false } }
evaluations:
  - { name: test, split: test, episodes: 100, repeats: 1 }
