# The recipe of the last of the three trainings that made trained.onnx. docs/results.md has the commands.
extends: dagger
dagger: { weight: 1.5, iterations: 200, families: [coop, coop-doors, coop-hard] }
lookahead: true
playTemperature: 0.25
reward: { progress: 1, outcome: 0.25, repeated-talk: 0.01 }
teamSizes: [2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 1, 3]
partners: { self: 8, scripted: 1 }
episodes: 78
epochs: 3
minibatches: 6
learningRate: 0.0009
halfAfter: 150
discount: 0.998
lambda: 0.9
entropy: 0.001
talk: 0
validateEvery: 25
valEpisodes: 1
valReplays: 0
