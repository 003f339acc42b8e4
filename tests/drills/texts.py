"""Parts of drill files that several tests share."""

# It ends an [answer] table.
ISOLATE_LETDOWN = """
action = [{ control = "letdown", value = "shut", at = 12 }]

[[task]]
name = "Isolate letdown"
cue = "TUBE_LEAK_B > 1"
done = "`letdown shut`"
within = 20
"""
