"""Sliding-window plate detectors on texture descriptors. `lpr-agent study` trains them; NumPy and OpenCV run them."""
