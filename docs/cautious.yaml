# A deliberately weak harness to try `cohabit harness refine` on. Each restriction sounds sensible.
name: cautious
memory:
  # Partners can be wrong, so trust only what you see.
  hearsay: false
tools:
  # Talk takes time, so say only what you have finished.
  say: [done]
  without: [Wander]
hooks:
  - { when: { justFailed: true }, action: hide, text: That has just failed. }
  - { when: { skill: Grasp, container: true }, action: hide, text: The task does not ask for containers. }
  - { when: { skill: Explore, roomSeen: { min: 0.6 } }, action: hide, text: You have seen most of that room. }
