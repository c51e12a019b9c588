"""The viewer in a terminal: Textual draws the view model that the window draws too."""
