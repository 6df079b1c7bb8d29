// What the camera needs beside its own code to be a WebAssembly module that imports nothing.
#include <samepulse/camera.h>

#ifdef __wasm__
// web/camera-module.js reads and writes the structs at these places.
static_assert(sizeof(samepulse_camera_options) == 16 && sizeof(samepulse_bytes) == 8);
static_assert(offsetof(samepulse_camera_options, weights) == 8);
static_assert(sizeof(samepulse_picture) == 80 && offsetof(samepulse_picture, planes) == 32);
static_assert(sizeof(samepulse_view) == 56 && offsetof(samepulse_view, advice) == 48);

// Debian's C++ library for WebAssembly has no exceptions. The API checks its input first, so only a
// lack of memory would throw one. It traps, which the loader reports.
extern "C" void* __cxa_allocate_exception(size_t /*size*/) noexcept {
  __builtin_trap();
}

extern "C" void __cxa_throw(void* /*exception*/, void* /*type*/, void (* /*destroy*/)(void*)) {
  __builtin_trap();
}

// These two would print, and so import a file system.
extern "C" void abort_message(const char* /*format*/, ...) {
  __builtin_trap();
}

#include <__verbose_abort>
void std::__libcpp_verbose_abort(const char* /*format*/, ...) {
  __builtin_trap();
}
#endif
