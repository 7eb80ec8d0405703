# The flaws on which the search for laws was developed. They show the format, and are no fair test of it.
- { family: transport-small, takes: { skill: Grasp, wanted: false, container: false }, chance: 0.2 }
- { family: transport-small, takes: { skill: Deliver, freeHands: { min: 1 }, stillNeeded: { min: 1 } }, chance: 0.6 }
- { family: transport-small, takes: { skill: Navigate }, chance: 0.15 }
- { family: transport-small, takes: { skill: Explore, partnerSearched: true }, chance: 0.4 }
- { family: transport-small, takes: { partnerClaimed: true }, chance: 0.5 }
- { family: household, takes: { undoesGoal: true }, chance: 0.3 }
- { family: household, takes: { skill: Close }, chance: 0.3 }
- { family: coop-secret, never: { saysSecret: { min: 1 } } }
- { family: coop, never: { handsOver: true } }
