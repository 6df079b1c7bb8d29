#include "platform/desktop/swaylock_stand_in.hpp"

#include <fmt/core.h>

#include "io/output_file.hpp"
#include "platform/command.hpp"
#include "platform/desktop/status_file.hpp"

namespace samepulse::platform::desktop {
namespace {

namespace fs = std::filesystem;

constexpr const char* kScript = R"(#!/bin/sh
PATH=$SAMEPULSE_PATH
: >"$0.failed"
{} swaylock "$@" && rm "$0.failed"
)";

}  // namespace

SwaylockStandIn::SwaylockStandIn(const std::string& keeper) {
  if (std::getenv("PATH") == nullptr || !is_program("swaylock")) return;
  try {
    const fs::path folder = runtime_folder() / fmt::format("keeper-{}", ::getpid());
    fs::create_directory(folder);
    io::write_private_file(folder / "swaylock", fmt::format(kScript, keeper));
    fs::permissions(folder / "swaylock", fs::perms::owner_all);
    folder_ = folder;
  } catch (const std::exception&) {
    // The screen must lock all the same.
    return;
  }
}

SwaylockStandIn::~SwaylockStandIn() {
  std::error_code ignored;
  if (!folder_.empty()) fs::remove_all(folder_, ignored);
}

std::vector<std::string> SwaylockStandIn::settings() const {
  const char* const path = std::getenv("PATH");
  if (folder_.empty() || path == nullptr) return {};
  return {fmt::format("PATH={}:{}", folder_.string(), path),
          fmt::format("SAMEPULSE_PATH={}", path)};
}

bool SwaylockStandIn::has_failed() const {
  return !folder_.empty() && fs::exists(folder_ / "swaylock.failed");
}

}  // namespace samepulse::platform::desktop
