# yaml-language-server: $schema=../task.schema.json
# The robot cannot hear Ada, so her wish has to pass through Ben, in a few messages.
house: { rooms: [kitchen, living_room, bedroom] }
objects:
  - { class: towel, colour: [white, yellow, pink], in: bedroom }
agents:
  - { body: robot, hears: Ben }
  - { name: Ada, skills: [Talk, Wait, Done], hears: Ben }
  - { name: Ben, skills: [Talk, Wait, Done] }
goal:
  - { all: pink towel, on: counter, knownTo: Ada }
talk: { messages: 4, characters: 300 }
