# Hides options that the facts already show to be useless. In methods.yaml, it shows what the starting policy gains with no training.
hooks:
  - { when: { skill: Grasp, wanted: false }, action: hide }
  - { when: { skill: Place, fitsGoal: false }, action: hide }
  - { when: { skill: Explore, searched: true }, action: hide }
  - { when: { skill: Done, goalMet: false }, action: hide }
