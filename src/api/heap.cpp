// Makes and frees engines, links and models on the heap, and stops the exceptions that set-up can
// throw. Firmware has firmware/memory.cpp in its place.
#include <cstdio>
#include <new>

#include "api/engine.hpp"
#include "api/options.hpp"
#include "core/guard/methods.hpp"
#include "core/match/methods.hpp"
#include "io/models/safetensors.hpp"

using namespace samepulse;

namespace {

template <typename Made>
samepulse_status make(Made** made, auto&... arguments) {
  try {
    *made = new Made(arguments...);
    return SAMEPULSE_OK;
  } catch (const std::bad_alloc&) {
    return SAMEPULSE_OUT_OF_MEMORY;
  } catch (...) {
    return SAMEPULSE_BAD_MODEL;
  }
}

samepulse_status create(const samepulse_options* given, std::size_t size,
                        samepulse_engine::Equip equip, samepulse_engine** engine) {
  if (engine == nullptr) return SAMEPULSE_INVALID_ARGUMENT;
  *engine = nullptr;
  const auto options = api::checked_options(given, size);
  return options ? make(engine, *options, equip) : SAMEPULSE_INVALID_ARGUMENT;
}

}  // namespace

samepulse_model::samepulse_model(std::string_view safetensors) {
  struct Owned {
    models::ModelFile file;
    nn::Model view{};
  };
  const auto owned = std::make_shared<Owned>(Owned{models::parse_safetensors(safetensors)});
  owned->view = owned->file.view();
  arrays = {owned, &owned->view};
  // Each checks its tensors as it is built.
  if (arrays->kind.starts_with("match")) {
    match::make_matcher(*arrays);
  } else {
    guard::make_recogniser(*arrays);
  }
}

samepulse_status samepulse_create_model(const void* bytes, size_t size, samepulse_model** model,
                                        char* why, size_t why_size) noexcept {
  if (why != nullptr && why_size > 0) *why = '\0';
  if (model == nullptr) return SAMEPULSE_INVALID_ARGUMENT;
  *model = nullptr;
  if (bytes == nullptr) return SAMEPULSE_INVALID_ARGUMENT;
  try {
    *model = new samepulse_model({static_cast<const char*>(bytes), size});
    return SAMEPULSE_OK;
  } catch (const std::bad_alloc&) {
    return SAMEPULSE_OUT_OF_MEMORY;
  } catch (const std::exception& error) {
    if (why != nullptr) std::snprintf(why, why_size, "%s", error.what());
    return SAMEPULSE_BAD_MODEL;
  }
}

void samepulse_destroy_model(samepulse_model* model) noexcept {
  delete model;
}

samepulse_status samepulse_create_guard_sized(const samepulse_options* options, size_t size,
                                              samepulse_engine** engine) noexcept {
  return create(options, size, nullptr, engine);
}

samepulse_status samepulse_create_wearer_sized(const samepulse_options* options, size_t size,
                                               samepulse_engine** engine) noexcept {
  return create(options, size, &samepulse_engine::match_here, engine);
}

samepulse_status samepulse_create_split_wearer_sized(const samepulse_options* options, size_t size,
                                                     samepulse_engine** engine) noexcept {
  return create(options, size, &samepulse_engine::match_on_phone, engine);
}

void samepulse_destroy(samepulse_engine* engine) noexcept {
  delete engine;
}

samepulse_status samepulse_create_link(samepulse_engine* first, samepulse_engine* second,
                                       samepulse_link** link) noexcept {
  if (link == nullptr) return SAMEPULSE_INVALID_ARGUMENT;
  *link = nullptr;
  if (first == nullptr || second == nullptr || first == second) return SAMEPULSE_INVALID_ARGUMENT;
  return make(link, *first, *second);
}

void samepulse_destroy_link(samepulse_link* link) noexcept {
  delete link;
}
