"""What answers racks: shelves and tables, their planner, the filters and the loops over racks."""
