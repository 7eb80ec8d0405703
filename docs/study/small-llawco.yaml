# small-plain.yaml under the laws of --laws, and without the steps that break them.
extends: llawco
teacher: scripted
llawco: { most: 0 }
group: 1
episodes: 2
minibatches: 8
valEpisodes: 1
