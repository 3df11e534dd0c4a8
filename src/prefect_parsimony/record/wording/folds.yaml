# Columns that give the answer away
giveaway.filled: "it is filled in, or leaves its usual value, for one outcome only, as if written down after the event"
giveaway.repeats: "it is the outcome under another name"
giveaway.numbered: "it numbers the rows, and the numbers were handed out by outcome"
giveaway.follow-up: "it looks like the time of follow-up, which the event itself cuts short"
giveaway.computed: "it rises or falls with the response without one exception, as if computed from it"
giveaway.sum: "it and other columns add up to the response exactly"
giveaway.ratio: "it is the response divided or multiplied by another column"
