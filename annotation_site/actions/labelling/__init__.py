"""The writes that concern the queue of items, the answers and the rulings."""
