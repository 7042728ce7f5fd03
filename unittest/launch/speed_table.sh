#!/bin/bash
# The table of compare.py, from commands that print the loop times they are given.
set -euo pipefail
compare=$(dirname "$(readlink -f "$0")")/../../examples/bench/compare.py

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# Usage: lmp RANKS. Each call takes the next time from the file times.RANKS.
cat >lmp <<'END'
#!/bin/bash
cd "$(dirname "$0")"
read -r seconds <"times.$1" || exit 1
sed -i 1d "times.$1"
printf "thermo\nLoop time of %s on $1 procs for 1000 steps with 32000 atoms\n" 9 "$seconds"
END
chmod +x lmp
printf '%s\n' 0.032 0.04 0.025 >times.1
printf '%s\n' 4 5 3.2 >times.8
printf '%s\n' 2 8 8 >times.16

"$compare" --src . --cases lj:1,chain:1 --runs 3 'ours=./lmp 1' 'peer=./lmp 8' 'peer=./lmp 16' \
  'broken=./lmp 2' | tail -n 3 >table
# All commands fail on the second case. The peer's best single run is not its best median.
diff - table <<'END'
| Case | Atoms | ours | peer | broken |
|---|--:|--:|--:|--:|
| `lj` | 32,000 | 1000 ± 240 | 8.0 ± 1.8 (8 ranks) | failed |
END
