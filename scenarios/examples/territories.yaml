# yaml-language-server: $schema=../task.schema.json
# The book has to change hands at the border.
house: { rooms: [kitchen, living_room, bedroom, office] }
objects:
  - { class: book, on: counter }
agents:
  - { body: robot, territory: [kitchen, living_room] }
  - { body: human, territory: [bedroom, office] }
goal:
  - { all: book, on: desk }
