# A recipe that learns quickly from random weights, with the advice of scripted. docs/results.md has its scores.
extends: dagger
dagger: { weight: 3, iterations: 200 }
lookahead: true
playTemperature: 0.25
epochs: 2
minibatches: 8
entropy: 0.003
talk: 0
valEpisodes: 20
