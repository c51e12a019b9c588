"""The timeline and the metrics, drawn with pyqtgraph."""
