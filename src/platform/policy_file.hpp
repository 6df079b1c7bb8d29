#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

namespace samepulse::platform {

inline constexpr const char* kPolicyFile = "/etc/samepulse/policy.toml";

/// A file that can't be looked for, or a link to none, counts as there.
inline bool may_exist(const std::filesystem::path& file) {
  std::error_code ignored;
  return std::filesystem::symlink_status(file, ignored).type() !=
         std::filesystem::file_type::not_found;
}

/// The path in that variable, as tests set it. Where there is a policy, it is always the usual one.
inline std::string unless_administered(const char* variable, const char* usual) {
  const char* const given = std::getenv(variable);
  return given == nullptr || may_exist(kPolicyFile) ? usual : given;
}

}  // namespace samepulse::platform
