#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace samepulse::test {

/// A path under the folder of real recordings and weights: $SAMEPULSE_SHARED, or else ../shared.
std::filesystem::path shared(const std::filesystem::path& relative);

/// A path under the project's root.
std::filesystem::path source_tree(const std::filesystem::path& relative);

std::string read_file(const std::filesystem::path& path);

/// A fresh folder, removed with its content at the end of the test.
class TempDir {
 public:
  TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;
  ~TempDir();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }
  std::filesystem::path write(const std::filesystem::path& name, std::string_view content) const;

 private:
  std::filesystem::path path_;
};

}  // namespace samepulse::test

/// Skips the test, and says so, when the real data isn't there.
#define REQUIRE_SHARED(relative)                                     \
  if (!std::filesystem::exists(::samepulse::test::shared(relative))) \
  GTEST_SKIP() << "skipped: no real data at " << ::samepulse::test::shared(relative)
