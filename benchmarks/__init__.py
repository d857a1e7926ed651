"""Speed and memory, as ratios measured in one run: `./check.sh bench [SUITE...]`."""
