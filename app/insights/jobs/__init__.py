"""What many jobs show together: shared causes, suspect hosts, and how their settings and metrics differ."""
