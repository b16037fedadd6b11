"""What every solver needs: argument checks, limits, threads, and Ctrl-C."""
