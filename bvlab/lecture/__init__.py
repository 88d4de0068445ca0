"""The guided lecture: its steps are data, and their figures come from the other pages."""

from bvlab.lecture.steps import PAGE

__all__ = ["PAGE"]
