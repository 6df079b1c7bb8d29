#include "support/files.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace samepulse::test {

namespace fs = std::filesystem;

fs::path shared(const fs::path& relative) {
  const char* setting = std::getenv("SAMEPULSE_SHARED");
  return fs::path(setting != nullptr ? setting : SAMEPULSE_SHARED) / relative;
}

fs::path source_tree(const fs::path& relative) {
  return fs::path(SAMEPULSE_SOURCE) / relative;
}

std::string read_file(const fs::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("can't read " + path.string());
  std::ostringstream content;
  content << file.rdbuf();
  return content.str();
}

TempDir::TempDir() {
  std::string pattern = (fs::temp_directory_path() / "samepulse-test-XXXXXX").string();
  if (::mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("can't make " + pattern);
  path_ = pattern;
}

TempDir::~TempDir() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path TempDir::write(const fs::path& name, std::string_view content) const {
  std::ofstream(path_ / name, std::ios::binary) << content;
  return path_ / name;
}

}  // namespace samepulse::test
