#include "cli/stream/credential.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <fstream>

#include "cli/terminal/output.hpp"
#include "io/input_error.hpp"
#include "io/output_file.hpp"
#include "io/words.hpp"
#include "platform/sensors.hpp"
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

std::string tag_of(const std::string& key) {
  return service::digest(key).substr(0, 16);
}

fs::path usual_file(const net::Url& url, const StreamArguments& arguments) {
  if (arguments.credential) return *arguments.credential;
  const std::string source = platform::is_bluetooth_address(arguments.source)
                                 ? io::lower(arguments.source)
                                 : fs::absolute(arguments.source).lexically_normal().string();
  return service::state_folder({}) / ("stream-" + tag_of(url.origin() + " " + source) + ".token");
}

std::string read_credential(const fs::path& file) {
  std::ifstream text(file);
  std::string credential;
  text.width(kLongestCredential);
  if (!(text >> credential) || !service::from_base64(credential))
    throw io::InputError(fmt::format("{} holds no credential: {}", file.string(), kPairFirst));
  return credential;
}

/// Only the service that issued a credential knows whether it is still valid, so none is dropped.
void write_keeping_old(const fs::path& file, const std::string& content) {
  const fs::path target = fs::weakly_canonical(file);
  if (fs::exists(target)) {
    std::string kept;
    for (int number = 1; kept.empty() || fs::exists(kept); ++number)
      kept = fmt::format("{}.old{}", target.string(), number);
    fs::rename(target, kept);
    print_message(
        fmt::format("The credential from before is kept: --credential {} plays it.", kept));
  }
  io::write_private_file(target, content);
}

}  // namespace

std::string obtain_credential(net::Client& client, const net::Url& url,
                              const StreamArguments& arguments) {
  const fs::path usual = usual_file(url, arguments);
  if (!arguments.code) return read_credential(usual);
  io::check_output(usual, {arguments.source});
  if (fs::exists(usual) && !fs::is_regular_file(usual))
    throw io::InputError(usual.string() + ": a credential needs a plain file");
  // Two that start at once take turns, or one could write over what the other has kept.
  const io::Descriptor folder(
      ::open(fs::absolute(usual).parent_path().c_str(), O_RDONLY | O_CLOEXEC));
  ::flock(folder, LOCK_EX);

  // The same command line may well be run again, from a unit or the shell's history.
  const fs::path of_code = fs::weakly_canonical(usual).string() + "." +
                           tag_of(url.origin() + " " + service::tidy_code(*arguments.code));
  if (fs::exists(of_code)) return read_credential(of_code);

  const net::Response answer = client.fetch(
      {.method = "POST",
       .path = "/api/pair",
       .body = service::notice::texts({{"code", *arguments.code}, {"kind", "wearable"}})});
  if (answer.content_type != "application/json")
    throw io::InputError("that address is not samepulse's service");
  const Fields fields(answer.body);
  if (answer.status == Refusal::forbidden && fs::exists(usual)) {
    // The default file is named after this service. One that the user names may be another's.
    if (arguments.credential) {
      throw io::InputError(
          fmt::format("not paired: {}. If this service issued {}, leave out --code",
                      io::printable(fields.text("error")), usual.string()));
    }
    print_message("The code isn't valid, so the stored credential is used.");
    return read_credential(usual);
  }
  if (answer.status != 200)
    throw io::InputError("not paired: " + io::printable(fields.text("error")));
  std::string credential = fields.text("token");
  io::write_private_file(of_code, credential + "\n");
  write_keeping_old(usual, credential + "\n");
  print_message(fmt::format("Paired as {}. Its credential is in {}, with a copy in {}.",
                            io::printable(fields.text("name")), usual.string(), of_code.string()));
  return credential;
}

}  // namespace samepulse::cli
