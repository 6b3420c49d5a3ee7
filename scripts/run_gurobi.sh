#!/bin/sh
# Solve a model with Gurobi's command line: run_gurobi.sh [--all] MODEL.lp [SOLUTION]
# The log goes to standard error, and the solution file's path to standard output.
set -eu
program=${GUROBI:-gurobi_cl}
all_suffix=json
. "$(dirname "$0")/run_arguments.sh"

if [ "$all" ]; then
    set -- PoolSearchMode=2 PoolSolutions=2000000000 JSONSolDetail=1
else
    set -- MIPGap=0
fi
"$program" "$@" "ResultFile=$solution" "$model" >&2
# A JSON file is written even for an infeasible model.
if grep -Eqs '"SolCount" *: *"?0' "$solution"; then
    fail "$model: Gurobi found no solution; $solution gives its status" 1
fi
finish
