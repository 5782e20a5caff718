"""A season: one roster, and assets that carry over. L1 to L6 are its rulings in docs/rules.md."""
