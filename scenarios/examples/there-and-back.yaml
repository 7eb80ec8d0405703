# yaml-language-server: $schema=../task.schema.json
house:
  seed: 2
  rooms: [kitchen, office, bedroom, hallway]
objects:
  - { class: phone, on: bed }
  - { class: toy_car, count: 2, in: [hallway, office] }
agents:
  - { name: Ada, in: kitchen }
  - { name: Rover, body: robot, in: hallway, skills: [Navigate, Explore, Pick, Place, Rearrange, Talk, Wait, Done] }
goal:
  - { all: phone, on: desk, name: charge, lasts: false }
  - { all: phone, on: counter, after: charge }
  - { all: toy_car, on: floor, in: bedroom }
limits: { ticks: 6000 }
talk: { range: 6, loss: 0.1 }
