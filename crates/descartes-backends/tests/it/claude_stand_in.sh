#!/bin/sh
# Stands in for `claude`: records how it was started in $RECORD, then runs $BEHAVIOUR.
printf '%s\n' "$@" >"$RECORD/arguments"
env >"$RECORD/environment"
{ pwd -P; ls -A; } >"$RECORD/folder"
cat >"$RECORD/input"
eval "$BEHAVIOUR"
