pretrained: >-
  {names} was trained by others on a large collection of series. If this series is public, it may have been among them,
  and the tested errors are then too small.
