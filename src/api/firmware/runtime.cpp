// What libstdc++ calls where a program is at fault. Its own would bring in abort, and so malloc.
// A trap is a HardFault, from which firmware restarts, with its engine locked.
#include <bits/functexcept.h>

extern "C" void __cxa_pure_virtual() {
  __builtin_trap();
}

// NOLINTBEGIN(bugprone-std-namespace-modification)
void std::__throw_bad_alloc() {
  __builtin_trap();
}
void std::__throw_bad_array_new_length() {
  __builtin_trap();
}
void std::__throw_bad_function_call() {
  __builtin_trap();
}
void std::__throw_length_error(const char* /*what*/) {
  __builtin_trap();
}
void std::__throw_logic_error(const char* /*what*/) {
  __builtin_trap();
}
void std::__throw_out_of_range_fmt(const char* /*format*/, ...) {
  __builtin_trap();
}
// NOLINTEND(bugprone-std-namespace-modification)
