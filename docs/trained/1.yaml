# The recipe of the first of the three trainings that made trained.onnx. docs/results.md has the commands.
extends: dagger
dagger: { weight: 3, iterations: 500 }
hidden: 96
lookahead: true
teamSizes: [2, 2, 2, 2, 2, 2, 2, 2, 1, 3]
partners: { self: 6, scripted: 1 }
epochs: 1
minibatches: 8
entropy: 0.003
talk: 0
validateEvery: 50
valEpisodes: 1
valReplays: 1
