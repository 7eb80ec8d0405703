# yaml-language-server: $schema=../task.schema.json
# The chest weighs 40 kg, so it takes both agents.
house: { rooms: [living_room, bedroom, office] }
objects:
  - { class: chest, in: bedroom }
agents:
  - { body: robot, strength: 25 }
  - { body: human, strength: 25 }
goal:
  - { all: chest, in: office }
