"""Access policies: whether a group of users may open a page. `policy.Policy` is the way in."""
