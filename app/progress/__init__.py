"""How a job is doing: its progress, what gives concern, and what to do next."""
