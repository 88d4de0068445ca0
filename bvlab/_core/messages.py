"""Words that the pages and the workers share."""

#: What a visitor reads in place of an error that is bvlab's own fault.
UNEXPECTED = "That is a fault in bvlab, and has been logged. Try other settings."
