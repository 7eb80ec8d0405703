# yaml-language-server: $schema=../task.schema.json
# One agent holds the office door open while the other fetches the laptop. Only the human knows which button does it.
house:
  rooms:
    - { name: living_room, area: [0, 0, 6, 5], furnished: true }
    - { name: office, area: [6, 0, 11, 5], furnished: true }
doors:
  - { between: [living_room, office], opensBy: control }
controls:
  - { name: red_button, in: living_room, knownTo: human }
  - { name: blue_button, in: living_room, knownTo: human, target: door }
objects:
  - { class: laptop, on: desk }
goal:
  - { all: laptop, on: sofa }
