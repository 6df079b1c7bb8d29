#include "platform/desktop/locker_stand_ins.hpp"

#include <fmt/core.h>

#include <fstream>

#include "io/output_file.hpp"
#include "platform/command.hpp"
#include "platform/desktop/locker_arguments.hpp"
#include "platform/desktop/status_file.hpp"

namespace samepulse::platform::desktop {
namespace {

namespace fs = std::filesystem;

constexpr const char* kScript = R"(#!/bin/sh
PATH=$SAMEPULSE_PATH
{} {} "$@"
code=$?
echo $code >"${{0%/*}}/last-exit"
exit $code
)";

}  // namespace

LockerStandIns::LockerStandIns(const std::string& keeper) {
  if (std::getenv("PATH") == nullptr) return;
  try {
    const fs::path folder = runtime_folder() / fmt::format("keeper-{}", ::getpid());
    fs::create_directory(folder);
    for (const char* locker : kKnownLockers) {
      if (!is_program(locker)) continue;
      io::write_private_file(folder / locker, fmt::format(kScript, keeper, locker));
      fs::permissions(folder / locker, fs::perms::owner_all);
    }
    folder_ = folder;
  } catch (const std::exception&) {
    // The screen must lock all the same.
    return;
  }
}

LockerStandIns::~LockerStandIns() {
  std::error_code ignored;
  if (!folder_.empty()) fs::remove_all(folder_, ignored);
}

std::vector<std::string> LockerStandIns::settings() const {
  const char* const path = std::getenv("PATH");
  if (folder_.empty() || path == nullptr) return {};
  return {fmt::format("PATH={}:{}", folder_.string(), path),
          fmt::format("SAMEPULSE_PATH={}", path)};
}

std::optional<int> LockerStandIns::last_exit() const {
  int code = 0;
  if (folder_.empty() || !(std::ifstream(folder_ / "last-exit") >> code)) return std::nullopt;
  return code;
}

}  // namespace samepulse::platform::desktop
