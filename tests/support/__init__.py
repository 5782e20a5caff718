from pathlib import Path

ROOT = Path(__file__).parent.parent.parent
STONE = "romancing-the-stone"
NEVER = "i-never"
SEALED = "sealed-orders"
