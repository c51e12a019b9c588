"""Present a verdict as text, and export a run as HTML, Markdown or JSON."""
