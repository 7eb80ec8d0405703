# The default recipe, saved so that it plays its best options more often. docs/results.md has its scores.
playTemperature: 0.25
validateEvery: 100
valEpisodes: 20
