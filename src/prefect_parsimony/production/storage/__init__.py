"""Files and folders, on this machine or behind a URL. It knows no model and no history."""
