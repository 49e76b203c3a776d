"""Collections and their records, as the museum wrote them."""
