# yaml-language-server: $schema=../task.schema.json
instruction: Put the shopping in the fridge, leave the parcel on Zoë's desk and switch off the TV.
house:
  rooms:
    - { name: hall, area: [0, 0, 8, 2] }
    - { name: kitchen, area: [0, 2, 4, 6], furnished: true }
    - { name: Zoë's room, type: bedroom, area: [4, 2, 8, 6] }
  doors:
    - [hall, kitchen]
    - { between: [hall, Zoë's room], at: [5, 2] }
  furniture:
    - { class: desk, name: Zoë's desk, at: [6, 5.5] }
    - { class: tv_stand, in: Zoë's room }
    - { class: tv, on: tv_stand, is: powered_on }
    - { class: shoe rack, size: [0.9, 0.5, 0.35], in: hall }
objects:
  - { class: cheese, on: shoe rack }
  - { class: tomato, count: 2, on: shoe rack }
  - { class: parcel, size: [0.25, 0.12, 0.2], at: [7.3, 1] }
goal:
  - { all: [cheese, tomato], within: fridge }
  - { all: parcel, on: Zoë's desk }
  - { all: tv, is: powered_off }
