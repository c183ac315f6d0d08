// A unit with a device printf, for the audit of the test program to find. It is never launched.
#include <cstdio>

#include "kernels/runtime/this_unit.cuh"

__global__ void print_thread() { printf("%u\n", threadIdx.x); }
