# The recipe of the second of the three trainings that made trained.onnx. docs/results.md has the commands.
extends: dagger
dagger: { weight: 1.5, iterations: 120 }
lookahead: true
playTemperature: 0.25
reward: { progress: 1, outcome: 0.25, repeated-talk: 0.01 }
teamSizes: [2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 1, 3]
partners: { self: 8, scripted: 1 }
episodes: 66
epochs: 3
minibatches: 6
learningRate: 0.0015
halfAfter: 150
lambda: 0.9
entropy: 0.001
talk: 0
validateEvery: 25
valEpisodes: 1
valReplays: 0
