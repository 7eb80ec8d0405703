# The recipe of trained.onnx. docs/results.md has the command.
episodes: 48
teamSizes: [2, 2, 2, 2, 2, 1, 3, 4]
validateEvery: 100
