# Imitates scripted's successes, in steps that a CPU can afford with a language model.
extends: imitate
onlySuccessful: true
episodes: 2
minibatches: 8
valEpisodes: 1
