"""Plans, schedules, retries and budgets. Every request goes through here."""
