"""The Lambda entry points. `atua serve` calls the same ones."""
