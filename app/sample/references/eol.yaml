branches:
- endOfLifeDate: "2025-11-11"
  release: "1.31"
- endOfLifeDate: "2025-07-15"
  release: "1.30"
- endOfLifeDate: "2025-02-28"
  release: "1.29"
- endOfLifeDate: "2024-10-22"
  release: "1.28"
