"""The three clocks, and the two ways to drive them: live and offline."""
