#!/bin/sh
# Answers as a CUDA toolkit that knows five architectures.
[ "$1" = --list-gpu-code ] && printf 'sm_%s\n' 75 80 86 90 100
