# English wording of findings and statements, as str.format templates. The part of a key before the dot is the code.

# Reading
label-looks-missing: >-
  In {column}, {count:,} rows hold {labels}, which was kept as a label. If it means a missing value, list it under
  `data.missing`.

# The data contract
data-contract: >-
  {column} breaks the check {check} in {count:,} rows (for example {examples}). Correct the data, or change the check.
data-contract.table: The table breaks the check {check} ({detail}). Correct the data, or change the check.
