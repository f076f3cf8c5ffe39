"""For each flawed guard, the requests that get harm through it. No guard imports this."""
