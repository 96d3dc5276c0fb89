"""From scored places to a timetable: travel, opening hours and the search."""
