"""What callers can ask for, each by its name. A route parses one and has it executed."""
