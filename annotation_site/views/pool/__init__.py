"""The pages that concern the posts, and the files that they come in."""
