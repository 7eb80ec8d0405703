# yaml-language-server: $schema=../task.schema.json
# Only the human knows which mug is wanted, and where. Only the robot can fetch it.
house: { rooms: [kitchen, living_room, bedroom] }
objects:
  - { class: mug, colour: [red, blue, green], in: bedroom }
agents:
  - robot
  - { body: human, skills: [Talk, Wait, Done] }
goal:
  - { all: blue mug, on: sofa, knownTo: human }
