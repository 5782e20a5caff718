"""Questions that use every kind of field, each with a default."""

VALUES = {"chips": {"start": 9}, "hand": {"start": ["7", "Ace"]}}
EVERY_KIND = [
    {
        "text": "Pick.",
        "of": ["p2", "p1"],
        "fields": [
            {"name": "a", "kind": "choice", "from": "hand", "spends": True, "default": 7},
            {
                "name": "b",
                "kind": "choice",
                "options": ["x, y", "z"],
                "count": [0, 2],
                "ranked": True,
                "default": ["z", "x, y"],
            },
            {"name": "c", "kind": "player", "among": ["p3", "p1"], "self": True, "default": "p3"},
            {"name": "d", "kind": "player", "count": [0, 2], "default": ["p3", "p2"]},
            {
                "name": "e",
                "kind": "square",
                "columns": 2,
                "rows": 2,
                "count": [0, 1],
                "default": [],
            },
        ],
    },
    {
        "text": "Share.",
        "shows": "totals",
        "fields": [
            {"name": "f", "kind": "number", "from": "chips", "default": 0},
            {"name": "g", "kind": "allocation", "total": 3, "default": {"p1": 3}},
            {
                "name": "h",
                "kind": "allocation",
                "options": ["N", "S"],
                "total": 3,
                "default": {"S": 1},
            },
            {"name": "i", "kind": "text", "optional": True, "default": "No\ncomment"},
        ],
    },
]
