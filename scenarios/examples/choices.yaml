# yaml-language-server: $schema=../task.schema.json
house:
  seed: 4
  rooms: [kitchen, dining_room, office, bedroom]
objects:
  - { class: glass, count: 3, in: kitchen }
  - { class: book, in: bedroom }
  - { class: pen, in: dining_room }
  - { class: laptop, in: dining_room }
goal:
  - { any: glass, count: 2, is: filled, name: fill }
  - { any: glass, count: 2, on: [desk, dining_table], same: true, after: fill, sameObjectsAs: fill }
  - { all: book, on: [desk, counter], name: moveBook }
  - { all: laptop, on: [desk, counter], otherPlaceThan: moveBook }
  - { all: pen, nextTo: book }
