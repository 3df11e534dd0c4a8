family:
  multinomial: multinomial
  ordinal: ordinal
