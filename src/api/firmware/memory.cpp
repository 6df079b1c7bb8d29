// Makes engines in the caller's memory. The core allocates only while it is set up, so the
// library's own `operator new` can hand that memory out, and need take none back. The build hides
// it from the program, whose `new` stays its own.
#include <samepulse/firmware.h>

#include <algorithm>
#include <csetjmp>
#include <cstdint>
#include <new>

#include "api/engine.hpp"
#include "api/options.hpp"
#include "core/refuse.hpp"

namespace {

/// A set-up under way. All that it has made lies in its memory, so a failure skips no clean-up.
struct SetUp {
  std::uintptr_t next;
  std::uintptr_t highest;
  std::uintptr_t end;
  std::jmp_buf way_out;
};

SetUp* set_up = nullptr;

[[noreturn]] void fail(samepulse_status status) {
  if (set_up == nullptr) __builtin_trap();
  std::longjmp(set_up->way_out, status);
}

/// With no caches, nothing gains from more.
constexpr std::size_t kAlignment = 8;

std::uintptr_t aligned(std::uintptr_t value) {
  return (value + kAlignment - 1) / kAlignment * kAlignment;
}

void* take(std::size_t size) {
  if (set_up == nullptr || size > set_up->end - set_up->next) fail(SAMEPULSE_OUT_OF_MEMORY);
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  void* const taken = reinterpret_cast<void*>(set_up->next);
  set_up->next += aligned(size);
  set_up->highest = std::max(set_up->highest, set_up->next);
  return taken;
}

/// Most of what a set-up frees is the last thing that it took.
void give_back(void* taken, std::size_t size) {
  const auto place = reinterpret_cast<std::uintptr_t>(taken);
  if (set_up != nullptr && place + aligned(size) == set_up->next) set_up->next = place;
}

samepulse_status try_to_make(const samepulse_options& options, samepulse_engine::Equip equip,
                             samepulse_engine** engine) {
  switch (setjmp(set_up->way_out)) {
    case SAMEPULSE_OK:
      // NOLINTNEXTLINE(bugprone-unhandled-exception-at-new)
      *engine = new samepulse_engine(options, equip);
      return SAMEPULSE_OK;
    case SAMEPULSE_OUT_OF_MEMORY:
      return SAMEPULSE_OUT_OF_MEMORY;
    default:
      return SAMEPULSE_BAD_MODEL;
  }
}

samepulse_status create(samepulse_memory* memory, const samepulse_options* given, std::size_t size,
                        samepulse_engine::Equip equip, samepulse_engine** engine) {
  if (engine == nullptr) return SAMEPULSE_INVALID_ARGUMENT;
  *engine = nullptr;
  const auto options = samepulse::api::checked_options(given, size);
  if (!options || memory == nullptr || memory->bytes == nullptr) return SAMEPULSE_INVALID_ARGUMENT;
  const auto first = reinterpret_cast<std::uintptr_t>(memory->bytes);
  const std::uintptr_t start = aligned(first);
  const std::uintptr_t end = (first + memory->size) / kAlignment * kAlignment;
  SetUp under_way{start, start, std::max(start, end), {}};
  set_up = &under_way;
  const samepulse_status status = try_to_make(*options, equip, engine);
  set_up = nullptr;
  memory->used = status == SAMEPULSE_OK ? under_way.highest - first : 0;
  return status;
}

}  // namespace

void* operator new(std::size_t size) {
  return take(size);
}

void* operator new(std::size_t size, std::align_val_t /*alignment*/) {
  return take(size);
}

void operator delete(void* /*taken*/) noexcept {}
void operator delete(void* /*taken*/, std::align_val_t /*alignment*/) noexcept {}
void operator delete(void* taken, std::size_t size) noexcept {
  give_back(taken, size);
}

void samepulse::refuse(std::string_view /*cause*/) {
  fail(SAMEPULSE_BAD_MODEL);
}

void samepulse::refuse_tensor(std::string_view /*name*/, std::string_view /*fault*/) {
  fail(SAMEPULSE_BAD_MODEL);
}

samepulse_status samepulse_create_guard_in_sized(samepulse_memory* memory,
                                                 const samepulse_options* options, size_t size,
                                                 samepulse_engine** engine) noexcept {
  return create(memory, options, size, nullptr, engine);
}

samepulse_status samepulse_create_wearer_in_sized(samepulse_memory* memory,
                                                  const samepulse_options* options, size_t size,
                                                  samepulse_engine** engine) noexcept {
  return create(memory, options, size, &samepulse_engine::match_here, engine);
}

samepulse_status samepulse_create_split_wearer_in_sized(samepulse_memory* memory,
                                                        const samepulse_options* options,
                                                        size_t size,
                                                        samepulse_engine** engine) noexcept {
  return create(memory, options, size, &samepulse_engine::match_on_phone, engine);
}

void samepulse_destroy(samepulse_engine* engine) noexcept {
  if (engine != nullptr) std::destroy_at(engine);
}
