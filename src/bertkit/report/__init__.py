"""Records to HTML. Pages are single files that need no network, and every user string in them is escaped."""
