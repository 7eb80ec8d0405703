# Written by a language model that had not seen the search for laws. Do not tune the search on them.

# Forgets where it has looked, and searches a room again that it has already seen all of.
- { family: transport-small, takes: { skill: Explore, searched: true }, chance: 0.3 }
# Ignores "first this, then that", and does a later step too soon, which cannot be repaired.
- { family: household, takes: { breaksOrder: true }, chance: 0.4 }
# Never opens anything, so it cannot get at what is inside shut furniture.
- { family: household, never: { skill: Open } }
# Declares that it has finished while the goal is still unmet.
- { family: coop-handover, takes: { skill: Done, goalMet: false }, chance: 0.05 }
# Forgets its territory, and sets off for places that it may not enter.
- { family: coop-handover, takes: { skill: Navigate, outsideTerritory: true }, chance: 0.3 }
# Never tells its partner where it has left an object for them.
- { family: coop-handover, never: { saysHandover: true } }
# Never asks its partner to hold the button that keeps the door open.
- { family: coop-doors, never: { asksToHold: true } }
# Walks away from the button that it is holding down.
- { family: coop-doors, takes: { skill: [Navigate, Explore], pressing: true }, chance: 0.5 }
# Goes off to search rooms while its partner is waiting for help with the load.
- { family: coop-carry, takes: { skill: Explore, partnerWaits: true }, chance: 0.5 }
# Hears what its partner wants moved, but never moves an object that it knows of only from being told.
- { family: coop, never: { skill: Rearrange, told: true } }
