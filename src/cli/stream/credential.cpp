#include "cli/stream/credential.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <fstream>

#include "cli/terminal/output.hpp"
#include "io/input_error.hpp"
#include "io/output_file.hpp"
#include "io/words.hpp"
#include "service/notices.hpp"
#include "service/secrets.hpp"
#include "service/state_folder.hpp"

namespace samepulse::cli {
namespace {

namespace fs = std::filesystem;
using service::Fields;
using service::Refusal;
using terminal::print_message;

constexpr int kLongestCredential = 100;

fs::path file_for(const std::string& key) {
  return service::state_folder({}) / ("stream-" + service::digest(key).substr(0, 16) + ".token");
}

std::optional<std::string> credential_in(const fs::path& file) {
  std::ifstream text(file);
  std::string credential;
  text.width(kLongestCredential);
  if (!(text >> credential) || !service::from_base64(credential)) return std::nullopt;
  return credential;
}

std::string read_credential(const fs::path& file) {
  if (auto credential = credential_in(file)) return *std::move(credential);
  throw io::InputError(fmt::format("{} holds no credential: {}", file.string(), kPairFirst));
}

net::Response show_code(net::Client& client, const char* path, const std::string& code) {
  net::Response answer =
      client.fetch({.method = "POST",
                    .path = path,
                    .body = service::notice::texts({{"code", code}, {"kind", "wearable"}})});
  if (answer.content_type != "application/json")
    throw io::InputError("that address is not samepulse's service");
  return answer;
}

Fields granted(const net::Response& answer) {
  Fields fields(answer.body);
  if (answer.status == 200) return fields;
  throw io::InputError("not paired: " + io::printable(fields.text("error")));
}

/// The name of the device that has this credential, unless the service is sure that none has.
std::optional<std::string> holder_of(net::Client& client, const std::string& credential) {
  const net::Response answer =
      client.fetch({.method = "GET", .path = "/api/me", .credential = credential});
  if (answer.status == Refusal::no_credential) return std::nullopt;
  return answer.status == 200 ? Fields(answer.body).text("name") : "another device";
}

std::string pair(net::Client& client, const std::string& code, const fs::path& file) {
  const Fields pairing = granted(show_code(client, "/api/pair", code));
  io::write_private_file(file, pairing.text("token") + "\n");
  print_message(fmt::format("Paired as {}. Its credential is in {}.",
                            io::printable(pairing.text("name")), file.string()));
  return pairing.text("token");
}

/// `spare` is for a further wearable from the same source. It is empty if the user chose `usual`.
std::string use_code(net::Client& client, const std::string& code, const fs::path& usual,
                     const fs::path& spare) {
  const net::Response options = show_code(client, "/api/pair/options", code);
  // The same command line may well be run again, from a unit or the shell's history.
  if (const fs::path& stored = fs::exists(spare) ? spare : usual;
      options.status == Refusal::forbidden && fs::exists(stored)) {
    print_message("The code isn't valid, so the stored credential is used.");
    return read_credential(stored);
  }
  const std::string name = granted(options).text("name");
  const auto old = credential_in(usual);
  const auto holder = old ? holder_of(client, *old) : std::nullopt;
  if (old && !holder && spare.empty()) {
    // It may be another service's.
    const std::string copy = usual.string() + ".old";
    io::write_private_file(copy, *old + "\n");
    print_message("The service doesn't know the stored credential, which is now in " + copy + ".");
  }
  // A disabled wearable is paired again under its name, which ends its old credential.
  if (holder.value_or(name) == name) return pair(client, code, usual);
  if (spare.empty()) {
    throw io::InputError(fmt::format(
        "{} holds the credential of {}: give another --credential. The code is still good",
        usual.string(), io::printable(*holder)));
  }
  print_message(fmt::format(
      "This source is paired as {} too, and plays that one when it is given no --code. To play {} "
      "again, repeat this command.",
      io::printable(*holder), io::printable(name)));
  return pair(client, code, spare);
}

}  // namespace

std::string obtain_credential(net::Client& client, const net::Url& url,
                              const StreamArguments& arguments) {
  const std::string key =
      url.origin() + " " + fs::absolute(arguments.source).lexically_normal().string();
  const fs::path usual = arguments.credential ? fs::path(*arguments.credential) : file_for(key);
  if (!arguments.code) return read_credential(usual);
  io::check_output(usual, {arguments.source});
  if (arguments.credential) return use_code(client, *arguments.code, usual, {});
  // Two that start at once take turns, or both would find the usual file free.
  const io::Descriptor folder(::open(usual.parent_path().c_str(), O_RDONLY | O_CLOEXEC));
  ::flock(folder, LOCK_EX);
  return use_code(client, *arguments.code, usual,
                  file_for(key + " " + service::tidy_code(*arguments.code)));
}

}  // namespace samepulse::cli
