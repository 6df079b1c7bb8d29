#include "reproduce/steps.hpp"

#include <fmt/core.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "io/input_error.hpp"
#include "io/output_file.hpp"
#include "platform/host_clock.hpp"

namespace samepulse::reproduce {

using nlohmann::json;

Steps::Steps(std::filesystem::path folder, std::string key)
    : folder_(std::move(folder)), key_(std::move(key)) {
  std::error_code error;
  std::filesystem::create_directories(folder_, error);
  if (error) {
    throw io::InputError(
        fmt::format("{}: can't be written: {}", folder_.string(), error.message()));
  }
}

Steps Steps::keyed(const std::string& more) const {
  return {folder_, key_ + "\n" + more};
}

Numbers Steps::once(const std::string& name, const std::function<Numbers()>& work) const {
  const std::string key = key_ + "\n" + name;
  const auto path = folder_ / (digest_of(key) + ".cbor");
  // The file is the digest of the key and the numbers, and then the numbers.
  std::ifstream file(path, std::ios::binary);
  std::string seal;
  std::getline(file, seal);
  std::string stored(std::istreambuf_iterator<char>(file), {});
  if (seal == digest_of(key + stored)) return json::from_cbor(stored).get<Numbers>();

  Numbers numbers = work();
  stored.clear();
  json::to_cbor(json(numbers), stored);
  io::write_file(path, digest_of(key + stored) + "\n" + stored);
  return numbers;
}

std::vector<Numbers> Steps::each(const std::string& name, std::size_t count,
                                 const std::function<Numbers(std::size_t)>& work,
                                 const eval::Progress& progress) const {
  std::vector<Numbers> results(count);
  const auto step = [&](std::size_t i) {
    results[i] = once(fmt::format("{}\n{}", name, i), [&] { return work(i); });
  };
  if (progress) progress(name, 0, count);
  eval::parallel_for(count, step, progress, name);
  return results;
}

std::filesystem::path Steps::folder_for(const std::string& name) const {
  return Steps(folder_ / digest_of(key_ + "\n" + name), key_).folder_;
}

std::string digest_of(std::string_view bytes) {
  return fmt::format("{:016x}", std::hash<std::string_view>{}(bytes));
}

std::string digest_of_file(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string block(std::size_t{1} << 20U, 0);
  std::string digest;
  while (file) {
    file.read(block.data(), std::ssize(block));
    digest = digest_of(digest.append(block, 0, static_cast<std::size_t>(file.gcount())));
  }
  if (!file.eof()) throw io::InputError(path.string() + ": can't be read");
  return digest;
}

double thread_seconds(const std::function<void()>& work) {
  const double start_s = platform::seconds_on(CLOCK_THREAD_CPUTIME_ID);
  work();
  return platform::seconds_on(CLOCK_THREAD_CPUTIME_ID) - start_s;
}

}  // namespace samepulse::reproduce
