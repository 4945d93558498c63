#!/bin/sh
# Usage: watchdog.sh JOB
# Waits until its input closes, as it does however Benchline ends. Then kills each process that has
# the job's mark in its environment, with all that is below it.
trap '' HUP INT TERM
read -r _

end() {
  # Once it is stopped, it starts no more.
  kill -STOP "$1"
  children=$(cat /proc/"$1"/task/*/children)
  for child in $children; do end "$child"; done
  kill -KILL "$1"
}

for _ in 1 2 3 4 5; do
  marked=$(grep -ls "BENCHLINE_JOB=$1" /proc/[0-9]*/environ)
  [ -n "$marked" ] || break
  for file in $marked; do
    process=${file#/proc/}
    end "${process%/environ}"
  done
done
