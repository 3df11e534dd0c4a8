# What a guided search proved, and what it only searched
guided.proved: >-
  For “{name}”, it is proved that no allowed subset of the {terms:,} terms beats the listed ones by the criteria. Only the
  listed ones were cross-validated.
guided.searched.bound: >-
  For “{name}”, the proof reached its limit of work, so the {terms:,} terms were only searched, from several starts. A
  better subset may exist.
guided.searched.too-many: >-
  For “{name}”, the {terms:,} terms are too many for a proof on these rows, so they were only searched, from several
  starts. A better subset may exist.
guided.searched.not-least-squares: >-
  For “{name}”, the {terms:,} terms were only searched, since a proof needs least squares. A better subset may exist.
guided.searched.stand-in: >-
  For “{name}”, the {terms:,} terms were only searched, with a simpler curve in the place of each smooth. The listed
  models were then fitted exactly. A better subset may exist.
guided.extended: >-
  With {terms:,} terms and only {rows:,} rows, the plain criteria would favour models that fit noise. The search went
  by the extended BIC, which charges for the number of terms to choose from.
guided.interactions: >-
  Of {pairs:,} possible interactions, these showed more evidence than chance gives among so many: {names}. Models with
  them were only searched.
guided.no-interactions: >-
  None of {pairs:,} possible interactions was found to show more evidence than chance gives among so many.
