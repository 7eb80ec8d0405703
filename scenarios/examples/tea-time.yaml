# yaml-language-server: $schema=../task.schema.json
house:
  seed: 1
  rooms: [kitchen, living_room, bedroom]
objects:
  - { class: mug, count: 2, in: bedroom, is: dirty }
  - { class: kettle, on: counter }
  - { class: milk_carton, within: fridge }
goal:
  - { all: mug, is: clean, name: wash }
  - { all: [mug, milk_carton], on: table, in: living_room, after: wash }
  - { all: kettle, is: [filled, powered_on] }
