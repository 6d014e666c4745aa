#!/bin/sh
# usage: git bisect run sh bisect.sh BUILD GOOD PROGRAM [OPTION...]
#
# Builds the commit at hand with the shell command BUILD, and measures the PROGRAM that it leaves against GOOD, a copy
# of that program from the last good commit. OPTIONs go to warpgauge ab. Keep this file and GOOD outside the work tree.
build=$1 good=$2 program=$3
shift 3

sh -c "$build" || exit 125 # a commit that does not build is skipped
warpgauge ab "$good" "$program" "$@"
case $? in
  0) exit 0 ;;   # good
  1) exit 1 ;;   # bad
  2) exit 125 ;; # inconclusive, so skipped
  *) exit 128 ;; # bad usage stops the bisection
esac
