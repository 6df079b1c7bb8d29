#pragma once

#include <gtest/gtest.h>

#include <string>

#include "io/input_error.hpp"
#include "io/open_recording.hpp"
#include "io/recording.hpp"
#include "support/files.hpp"

namespace samepulse::io {

using Names = std::vector<std::string>;

inline Recording read(const std::filesystem::path& path, const ReadOptions& options = {}) {
  return read_all(*open_recording(path, options));
}

inline Recording read_text(const std::string& text, const ReadOptions& options = {}) {
  const test::TempDir folder;
  return read(folder.write("in.csv", text), options);
}

inline ReadOptions at_rate(double rate_hz) {
  ReadOptions options;
  options.rate_hz = rate_hz;
  return options;
}

inline ReadOptions of_channel(const std::string& name) {
  ReadOptions options;
  options.channel = name;
  return options;
}

/// Whether `action` throws an `InputError` whose message holds `words`.
template <typename Action>
testing::AssertionResult refuses(Action action, const std::string& words) {
  try {
    action();
  } catch (const InputError& error) {
    const std::string message = error.what();
    if (message.find(words) != std::string::npos) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "the message is: " << message;
  }
  return testing::AssertionFailure() << "it was read";
}

inline testing::AssertionResult refuses_file(const std::filesystem::path& path,
                                             const std::string& words,
                                             const ReadOptions& options = {}) {
  return refuses([&] { read(path, options); }, words);
}

inline testing::AssertionResult refuses_text(const std::string& text, const std::string& words,
                                             const ReadOptions& options = {}) {
  return refuses([&] { read_text(text, options); }, words);
}

}  // namespace samepulse::io
