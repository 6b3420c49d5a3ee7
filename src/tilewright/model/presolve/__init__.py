"""Rows that only fix, forbid, tie or exclude columns, turned into what every solver takes."""
