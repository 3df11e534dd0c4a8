"""Sizes past which input is refused, each set well above real use."""

SPEC_BYTES = 1_000_000
SPEC_VALUES = 100_000  # with every YAML alias expanded
SPEC_DEPTH = 20

EXPANDED_BYTES = 1_000_000_000  # of a compressed file, or of a workbook's parts together
TABLE_CELLS = 500_000_000
TABLE_COLUMNS = 100_000

FORMULA_CHARACTERS = 100_000
FORMULA_DEPTH = 30
FORMULA_TERMS = 2_000
SPEC_TERMS = 200_000  # of all formulas together
BASIS_COLUMNS = 100  # of one poly(), ns() or bs()
LAG_STEPS = 1_000
HORIZON = 1_000
CLASSES = 50
FEWEST_ROWS_OF_A_CLASS = 3
SEGMENTS = 10_000

DESIGN_COLUMNS = 2_000
DESIGN_CELLS = 500_000_000

LISTED_CANDIDATES = 5_000  # written out or made by grids
LEAST_SQUARES_SUBSETS = 2**20
OTHER_SUBSETS = 2**16
CANDIDATES = 2**21 + LISTED_CANDIDATES
FOLD_LOSSES = 2**27  # candidates times folds
REPEATS = 100
FOLDS = 1_000
LEAVE_ONE_OUT_ROWS = 50_000
