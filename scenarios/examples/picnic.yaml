# yaml-language-server: $schema=../task.schema.json
house:
  seed: 3
  rooms: [bedroom, kitchen, living_room, office]
objects:
  - { class: apple, count: 3 }
  - { class: bread, count: 2, in: kitchen }
  - { class: tray, in: kitchen }
  - { class: pen, count: 2 }
goal:
  - { all: apple, to: bed }
  - { any: bread, to: bed }
